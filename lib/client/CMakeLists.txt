lw_library(lw_client lw_game lw_kafka)
