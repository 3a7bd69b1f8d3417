lw_library(lw_files lw_base lw_defaults)
