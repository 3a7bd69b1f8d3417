lw_suites(unit lw_crates lw_testbed)
