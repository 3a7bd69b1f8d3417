lw_library(lw_redis lw_settings PkgConfig::hiredis)
