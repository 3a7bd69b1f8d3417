lw_suites(unit lw_cli_verbs unit_cli_shared lw_testbed)
