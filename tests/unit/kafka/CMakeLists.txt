lw_suites(unit lw_kafka)
