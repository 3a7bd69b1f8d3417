lw_suites(unit lw_cli_verbs)
