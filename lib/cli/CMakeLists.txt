lw_library(lw_cli lw_operations lw_files)
lw_subfolders(lw_cli)
target_compile_definitions(lw_cli PRIVATE LW_VERSION="${PROJECT_VERSION}")
