lw_suites(unit lw_process)
