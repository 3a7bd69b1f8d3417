lw_library(lw_fleet lw_kafka lw_redis)
