lw_suites(unit lw_cli_verbs unit_cli_shared)
