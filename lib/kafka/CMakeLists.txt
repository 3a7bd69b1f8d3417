lw_library(lw_kafka lw_settings lw_runtime lw::rdkafka Threads::Threads)
