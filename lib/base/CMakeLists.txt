lw_library(lw_base lw_proto PkgConfig::jansson PkgConfig::sodium PkgConfig::yaml m)
