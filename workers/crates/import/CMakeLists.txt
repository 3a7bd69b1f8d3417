lw_library(lw_crate_import lw_crates lw_elitemobs PkgConfig::zlib)
