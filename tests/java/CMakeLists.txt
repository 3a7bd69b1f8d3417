add_executable(java_probe probe.c)
target_link_libraries(java_probe PRIVATE lw_client)
set_target_properties(java_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
