lw_suites(unit lw_fragments lw_testbed)
