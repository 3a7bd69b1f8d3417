lw_suites(sim lw_runtime lw_testbed lw_mailbox lw_crates lw_fragments)
