file(GLOB sources CONFIGURE_DEPENDS driver/*.c)
add_executable(bench_driver ${sources})
target_link_libraries(bench_driver PRIVATE lw_kafka lw_game)
set_target_properties(bench_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)

add_executable(bench_audit audit/main.c)
target_link_libraries(bench_audit PRIVATE lw_audit lw_madeup)
add_dependencies(bench_audit lootworks)
set_target_properties(bench_audit PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)

pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
add_executable(bench_orders orders.c)
target_link_libraries(bench_orders PRIVATE lw_base PkgConfig::curl)
set_target_properties(bench_orders PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)

add_subdirectory(timings)
