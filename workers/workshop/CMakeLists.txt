lw_worker(workshop lw_elitemobs)
