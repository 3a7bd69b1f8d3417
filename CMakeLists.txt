cmake_minimum_required(VERSION 3.20)
project(lootworks VERSION 0.1.0 LANGUAGES C)

option(LW_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(LW_FUZZ "Instrument for libFuzzer, with Clang" OFF)
option(LW_WERROR "Treat warnings as errors" OFF)
option(LW_TESTS "Build the tests" ON)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(proto)
lw_add_subdirectories(lib/* workers config tools/audit tools/simulate tools/simulate/live
                      tools/cli tools/desk)

if(LW_TESTS)
  enable_testing()
  lw_add_subdirectories(tests/* tests/unit/*)
endif()

lw_binaries_target(lootworks-binaries)
include(cmake/install.cmake)
