lw_suites(unit lw_settings lw_testbed)
