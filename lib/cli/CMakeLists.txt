lw_library(lw_cli lw_audit lw_game lw_files lw_settings lw_kafka)
target_compile_definitions(lw_cli PRIVATE LW_VERSION="${PROJECT_VERSION}")
