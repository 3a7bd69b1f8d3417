lw_library(lw_operations lw_audit lw_fleet lw_runtime)
lw_subfolders(lw_operations)
target_compile_definitions(lw_operations PRIVATE LW_VERSION="${PROJECT_VERSION}")
