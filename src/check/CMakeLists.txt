skep_layer(check USES session)
