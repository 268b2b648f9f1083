skep_layer(session USES analyzer rewrite lineage engine LIBRARIES pugixml::pugixml simdutf::simdutf)
skep_per_row_files(result_sinks.cpp output/record_printer.cpp)
