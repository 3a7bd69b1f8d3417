# Builds this folder into the programs, so that they run from anywhere.
lw_embed(lw_defaults lw_folder_defaults *)
