lw_library(lw_audit lw_workers lw_kafka PkgConfig::sqlite)
