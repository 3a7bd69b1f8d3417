lw_suites(unit lw_testbed lw_verify lw_workers)
