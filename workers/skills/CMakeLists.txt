lw_worker(skills lw_files)
