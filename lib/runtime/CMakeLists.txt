lw_library(lw_runtime lw_decision)
