lw_suites(unit lw_files)
