lw_suites(unit lw_mailbox lw_testbed)
