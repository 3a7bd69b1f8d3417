lw_worker(skills lw_files lw_minecraft)
