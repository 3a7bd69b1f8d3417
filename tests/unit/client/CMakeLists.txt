lw_suites(unit lw_client lw_mailbox lw_workshop lw_testbed)
