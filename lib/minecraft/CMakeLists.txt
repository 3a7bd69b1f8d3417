lw_library(lw_minecraft lw_files)
