find_library(DUCKDB_LIBRARY duckdb REQUIRED)
find_path(DUCKDB_INCLUDE duckdb/main/database.hpp PATH_SUFFIXES duckdb-api REQUIRED)
find_package(mimalloc REQUIRED GLOBAL)
skep_layer(engine PER_ROW USES plan formats EXCEPT "/src/engine/spark/"
           LIBRARIES ${DUCKDB_LIBRARY} mimalloc)

file(GLOB duckdb_sources CONFIGURE_DEPENDS duckdb/*.cpp)
set_source_files_properties(${duckdb_sources} PROPERTIES COMPILE_OPTIONS "-isystem;${DUCKDB_INCLUDE}")

file(GLOB spark_sources CONFIGURE_DEPENDS spark/*.cpp)
skep_module(spark PER_STATEMENT ${spark_sources})
target_link_libraries(skep_spark PRIVATE engine_headers hs2)
