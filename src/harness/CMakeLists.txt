skep_layer(harness USES session LIBRARIES pugixml::pugixml simdutf::simdutf utf8proc::utf8proc)
