find_library(DUCKDB_LIBRARY duckdb REQUIRED)
find_path(DUCKDB_INCLUDE duckdb/main/database.hpp PATH_SUFFIXES duckdb-api REQUIRED)
find_package(mimalloc REQUIRED GLOBAL)
skep_layer(engine PER_ROW USES plan formats LIBRARIES ${DUCKDB_LIBRARY} mimalloc)

file(GLOB duckdb_sources CONFIGURE_DEPENDS duckdb/*.cpp)
set_source_files_properties(${duckdb_sources} PROPERTIES COMPILE_OPTIONS "-isystem;${DUCKDB_INCLUDE}")
