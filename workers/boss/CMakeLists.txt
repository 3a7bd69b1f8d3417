lw_worker(boss lw_elitemobs)
