lw_suites(unit lw_testbed lw_mailbox lw_crates lw_enchant lw_fragments lw_skills)
