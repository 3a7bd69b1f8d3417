lw_library(lw_verify lw_game)
