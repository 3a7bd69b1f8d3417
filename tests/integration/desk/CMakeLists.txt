pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
lw_library(lw_desk_harness lw_harness lw_desk_server PkgConfig::curl)
