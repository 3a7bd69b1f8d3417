lw_library(lw_cli lw_operations lw_files)
target_compile_definitions(lw_cli PRIVATE LW_VERSION="${PROJECT_VERSION}")
