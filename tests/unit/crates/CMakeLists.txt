lw_suites(unit lw_crates lw_enchant lw_fragments lw_testbed)
