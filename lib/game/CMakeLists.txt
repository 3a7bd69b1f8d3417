lw_library(lw_game lw_decision)
