lw_library(lw_process lw_runtime lw_fleet lw_files PkgConfig::microhttpd Threads::Threads)
target_compile_definitions(lw_process PRIVATE LW_VERSION="${PROJECT_VERSION}")
