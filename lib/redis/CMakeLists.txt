lw_library(lw_redis lw_settings lw_runtime lw::hiredis)
