lw_suites(unit lw_testbed lw_fragments lw_mailbox lw_workers)
