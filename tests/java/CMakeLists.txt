add_executable(java_probe probe.c)
target_link_libraries(java_probe PRIVATE lw_client)
set_target_properties(java_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)

add_executable(java_scenario scenario.c)
target_link_libraries(java_scenario PRIVATE unit_client_shared)
set_target_properties(java_scenario PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
add_dependencies(java_probe java_scenario)
