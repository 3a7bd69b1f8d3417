lw_library(lw_elitemobs lw_game lw_minecraft)
