lw_library(lw_operations lw_audit lw_game lw_settings lw_kafka)
