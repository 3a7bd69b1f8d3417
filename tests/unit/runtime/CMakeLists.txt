lw_suites(unit lw_runtime)
