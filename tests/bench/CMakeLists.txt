file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
add_executable(bench_driver ${sources})
target_link_libraries(bench_driver PRIVATE lw_kafka lw_game)
set_target_properties(bench_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
