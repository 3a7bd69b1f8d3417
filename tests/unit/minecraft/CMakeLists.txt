lw_suites(unit lw_minecraft lw_testbed)
