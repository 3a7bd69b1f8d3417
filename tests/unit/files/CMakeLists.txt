lw_suites(unit lw_files lw_testbed)
