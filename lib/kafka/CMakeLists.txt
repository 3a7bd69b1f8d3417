lw_library(lw_kafka lw_settings PkgConfig::rdkafka Threads::Threads)
