set(SKEP_PER_ROW_FLAGS -O2 CACHE STRING "Optimisation of layers that handle rows")
set(SKEP_PER_STATEMENT_FLAGS -O1 CACHE STRING "Optimisation of layers that run once a statement")

include(cmake/precompiled_headers.cmake)

# skep_optimise(TARGET PER_ROW|PER_STATEMENT)
function(skep_optimise target level)
  string(TOLOWER ${level} headers)
  target_compile_options(${target} PRIVATE ${SKEP_${level}_FLAGS})
  target_precompile_headers(${target} REUSE_FROM ${headers}_headers)
endfunction()

# Optimises the few files of a PER_STATEMENT target that do handle rows.
function(skep_per_row_files)
  set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${SKEP_PER_ROW_FLAGS}"
                                                 SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# skep_module(NAME LEVEL SOURCES...) makes lib/skep_NAME.so, which `skep` loads on demand. It takes
# skep's own symbols from that program.
function(skep_module name level)
  add_library(skep_${name} MODULE ${ARGN})
  skep_optimise(skep_${name} ${level})
  target_compile_definitions(skep_${name} PRIVATE SKEP_VERSION="${PROJECT_VERSION}")
  set_target_properties(skep_${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
endfunction()

# skep_borrow(PATH) links a file or folder of the toolchain to the same place in the build folder,
# where InstalledPath finds it. All of lib/ and share/ there is installed with skep.
function(skep_borrow path)
  find_file(borrowed ${path} PATHS ${CMAKE_PREFIX_PATH} NO_DEFAULT_PATH NO_CACHE REQUIRED)
  cmake_path(GET path PARENT_PATH folder)
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/${folder})
  file(CREATE_LINK ${borrowed} ${CMAKE_BINARY_DIR}/${path} SYMBOLIC)
endfunction()

# skep_layer(NAME [PER_ROW] [USES layer...] [LIBRARIES library...] [EXCEPT regex])
# Makes the current folder a target. It sees only the headers of the layers that it USES, directly or
# not, which is how the build enforces the arrows of docs/architecture.md.
function(skep_layer name)
  cmake_parse_arguments(arg "PER_ROW" "EXCEPT" "USES;LIBRARIES" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  if(arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "${arg_EXCEPT}")
  endif()

  set(include_root ${CMAKE_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${include_root})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${name} SYMBOLIC)
  list(TRANSFORM arg_USES APPEND _headers)
  add_library(${name}_headers INTERFACE)
  target_include_directories(${name}_headers INTERFACE ${include_root})
  target_link_libraries(${name}_headers INTERFACE ${arg_USES})

  if(NOT sources)
    return()
  endif()
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC ${name}_headers ${arg_LIBRARIES})
  if(arg_PER_ROW)
    skep_optimise(${name} PER_ROW)
  else()
    skep_optimise(${name} PER_STATEMENT)
  endif()
  set_property(GLOBAL APPEND PROPERTY SKEP_LAYERS ${name})
endfunction()

# Links every layer declared so far into a program, and exports them to the modules that it loads.
function(skep_link_layers program)
  get_property(layers GLOBAL PROPERTY SKEP_LAYERS)
  target_link_libraries(${program} PRIVATE ${layers})
  set_target_properties(${program} PROPERTIES ENABLE_EXPORTS ON)
endfunction()
