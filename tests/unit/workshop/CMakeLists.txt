lw_suites(unit lw_workshop lw_mailbox lw_testbed)
