lw_library(lw_madeup lw_game lw_kafka)
