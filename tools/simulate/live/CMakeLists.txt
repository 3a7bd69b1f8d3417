lw_library(lw_simulate_tool lw_simulate lw_verify lw_cli)
