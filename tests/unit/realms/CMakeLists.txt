lw_suites(unit lw_testbed lw_verify lw_mailbox lw_crates lw_enchant lw_fragments lw_skills lw_boss)
