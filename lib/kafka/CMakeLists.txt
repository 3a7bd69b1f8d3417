lw_library(lw_kafka lw_settings lw_runtime PkgConfig::rdkafka Threads::Threads)
