pkg_check_modules(glib REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.68)
lw_library(lw_base lw_proto PkgConfig::glib PkgConfig::jansson PkgConfig::sodium
           PkgConfig::utf8proc PkgConfig::yaml m)
