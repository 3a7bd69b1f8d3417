lw_suites(unit lw_boss lw_testbed)
