lw_library(lw_decision lw_base lw_files)
