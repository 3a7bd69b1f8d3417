lw_suites(unit lw_desk_server lw_testbed)
