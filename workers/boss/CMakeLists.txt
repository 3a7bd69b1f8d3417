lw_worker(boss lw_elitemobs lw_minecraft)
