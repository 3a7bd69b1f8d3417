lw_library(lw_settings lw_files lw_base)
