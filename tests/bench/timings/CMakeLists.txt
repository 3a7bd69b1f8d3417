add_executable(bench_replay replay.c store.c)
target_link_libraries(bench_replay PRIVATE lw_workers lw_kafka)
add_executable(bench_bystander bystander.c)
target_link_libraries(bench_bystander PRIVATE lw_workers lw_operations)
add_executable(bench_measure measure.c)
set_target_properties(bench_replay bench_bystander bench_measure
                      PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
