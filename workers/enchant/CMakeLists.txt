lw_worker(enchant lw_elitemobs)
