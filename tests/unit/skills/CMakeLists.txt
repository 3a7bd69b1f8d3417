lw_suites(unit lw_skills lw_testbed)
