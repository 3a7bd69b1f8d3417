lw_worker(crates lw_minecraft)
