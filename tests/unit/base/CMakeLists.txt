lw_suites(unit lw_base)
