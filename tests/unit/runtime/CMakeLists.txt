lw_suites(unit lw_runtime lw_testbed)
