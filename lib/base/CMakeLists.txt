lw_library(lw_base lw_proto PkgConfig::glib PkgConfig::jansson PkgConfig::sodium
           PkgConfig::utf8proc PkgConfig::yaml m)
