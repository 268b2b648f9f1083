skep_layer(lineage USES plan LIBRARIES ${SQLITECPP_LIBRARY})
