lw_worker(fragments lw_files)
