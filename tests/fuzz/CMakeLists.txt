lw_suites(fuzz sim_sim_shared lw_crate_import lw_desk_server)

# tests/fuzz/run configures this, with Clang.
if(LW_FUZZ)
  add_executable(fuzzer main.c)
  target_link_libraries(fuzzer PRIVATE fuzz_fuzz_shared)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
