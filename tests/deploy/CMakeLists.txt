add_test(NAME deploy/scripts_test COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/scripts_test)
set_tests_properties(deploy/scripts_test PROPERTIES LABELS unit TIMEOUT 600)
