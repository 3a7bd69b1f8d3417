lw_suites(unit lw_base lw_game)
