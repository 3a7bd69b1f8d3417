# Each *_test.c here is a suite on real servers. They share one broker, which CTest starts before
# the first and stops after the last.

add_subdirectory(harness)
add_subdirectory(desk)
lw_suites(integration lw_harness lw_madeup)
file(GLOB desk_suites RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} desk_*_test.c)
foreach(suite IN LISTS desk_suites)
  cmake_path(GET suite STEM stem)
  target_link_libraries(integration_${stem} PRIVATE lw_desk_harness)
endforeach()

set(broker ${CMAKE_CURRENT_SOURCE_DIR}/broker)
add_test(NAME broker/up COMMAND ${broker} up ${PROJECT_BINARY_DIR})
add_test(NAME broker/down COMMAND ${broker} down ${PROJECT_BINARY_DIR})
set_tests_properties(broker/up PROPERTIES FIXTURES_SETUP broker COST 1000)
set_tests_properties(broker/down PROPERTIES FIXTURES_CLEANUP broker)

get_directory_property(suites TESTS)
list(FILTER suites INCLUDE REGEX ^integration/)
if(suites)
  set_tests_properties(${suites} PROPERTIES FIXTURES_REQUIRED broker COST 100)
endif()

# Installing Python's packages can take longer than a suite waits for a program.
add_test(NAME python/install COMMAND ${PROJECT_SOURCE_DIR}/tests/python --version)
set_tests_properties(python/install PROPERTIES FIXTURES_SETUP python)
set_tests_properties(integration/audit_test PROPERTIES FIXTURES_REQUIRED "broker;python")

# The same goes for Valkey.
add_test(NAME valkey/install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/valkey --version)
set_tests_properties(valkey/install PROPERTIES FIXTURES_SETUP valkey)
set_tests_properties(integration/redis_secured_test PROPERTIES FIXTURES_REQUIRED "broker;valkey")
