find_package(pugixml REQUIRED GLOBAL)
find_package(simdjson REQUIRED GLOBAL)
find_package(simdutf REQUIRED GLOBAL)
find_package(zlib-ng REQUIRED GLOBAL)
skep_layer(functions PER_ROW USES types
           LIBRARIES pugixml::pugixml simdjson::simdjson simdutf::simdutf utf8proc::utf8proc zlib-ng::zlib
                     ${CMAKE_DL_LIBS})

# Plain -O2 vectorises only loops whose length it knows.
set_source_files_properties(operators/arithmetic.cpp operators/compare_columns.cpp operators/comparison.cpp
                            casts/to_number.cpp PROPERTIES COMPILE_OPTIONS -ftree-vectorize)
