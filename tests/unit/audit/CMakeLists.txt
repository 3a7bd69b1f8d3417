lw_suites(unit unit_cli_shared lw_cli_verbs lw_testbed)
