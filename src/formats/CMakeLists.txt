find_package(hwy REQUIRED GLOBAL)
find_package(simdjson REQUIRED GLOBAL)
find_package(simdutf REQUIRED GLOBAL)
find_package(BZip2 REQUIRED GLOBAL)
find_package(Snappy REQUIRED GLOBAL)
find_package(zlib-ng REQUIRED GLOBAL)
find_package(zstd REQUIRED GLOBAL)
find_library(LZ4_LIBRARY lz4 REQUIRED)
find_program(LZOP_PROGRAM lzop REQUIRED)
file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/libexec)
file(CREATE_LINK ${LZOP_PROGRAM} ${CMAKE_BINARY_DIR}/libexec/lzop SYMBOLIC)

skep_layer(formats PER_ROW USES functions storage EXCEPT "/formats/(orc|parquet)/"
           LIBRARIES hwy::hwy simdjson::simdjson simdutf::simdutf BZip2::BZip2 Snappy::snappy
                     zlib-ng::zlib zstd::libzstd_shared ${LZ4_LIBRARY} ${CMAKE_DL_LIBS})

foreach(name orc parquet)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  skep_module(${name} PER_ROW ${sources})
  target_link_libraries(skep_${name} PRIVATE formats_headers ${${name}_LIBRARY})
endforeach()
find_library(arrow_LIBRARY arrow REQUIRED)
target_link_libraries(skep_parquet PRIVATE ${arrow_LIBRARY})
