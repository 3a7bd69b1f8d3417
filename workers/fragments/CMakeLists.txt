lw_worker(fragments lw_minecraft)
