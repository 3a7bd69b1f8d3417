lw_library(lw_harness lw_testbed lw_kafka lw_redis lw_cli_verbs)
add_dependencies(lw_harness lootworks-binaries)
