lw_suites(unit lw_elitemobs lw_testbed)
