lw_suites(unit lw_cli_verbs lw_testbed)
