lw_suites(unit lw_settings)
