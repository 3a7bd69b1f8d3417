lw_library(lw_testbed lw_game lw_files PkgConfig::cmocka)
