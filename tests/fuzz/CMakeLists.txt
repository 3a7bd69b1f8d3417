lw_suites(fuzz sim_sim_shared lw_settings lw_crate_import)
# Only these of the CLI, so that the fuzzer need not build it all.
target_sources(fuzz_fuzz_shared PRIVATE ../../lib/operations/import/csv.c
               ../../lib/operations/import/amount.c)

# tests/fuzz/run configures this, with Clang.
if(LW_FUZZ)
  add_executable(fuzzer main.c)
  target_link_libraries(fuzzer PRIVATE fuzz_fuzz_shared)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
