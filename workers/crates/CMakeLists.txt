lw_worker(crates lw_files)
