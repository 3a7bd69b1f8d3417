# The libraries we build on. CMAKE_PREFIX_PATH selects newer ones than the system's.

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(hiredis REQUIRED IMPORTED_TARGET hiredis)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)
pkg_check_modules(protobuf_c REQUIRED IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)
if(LW_TESTS)
  pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
endif()
find_program(LW_PROTOC protoc REQUIRED)

# Only librdkafka comes from that prefix. Its own dependencies follow from its run path.
set(LW_LIBRDKAFKA "" CACHE PATH "The prefix of a librdkafka to use in place of the system's")
if(LW_LIBRDKAFKA)
  if(NOT EXISTS ${LW_LIBRDKAFKA}/include/librdkafka/rdkafka.h)
    message(FATAL_ERROR "LW_LIBRDKAFKA: ${LW_LIBRDKAFKA} has no include/librdkafka/rdkafka.h")
  endif()
  add_library(PkgConfig::rdkafka SHARED IMPORTED)
  set_target_properties(PkgConfig::rdkafka PROPERTIES
                        IMPORTED_LOCATION ${LW_LIBRDKAFKA}/lib/librdkafka.so
                        INTERFACE_INCLUDE_DIRECTORIES ${LW_LIBRDKAFKA}/include)
  set(CMAKE_INSTALL_RPATH ${LW_LIBRDKAFKA}/lib)
else()
  pkg_check_modules(rdkafka REQUIRED IMPORTED_TARGET rdkafka)
endif()
