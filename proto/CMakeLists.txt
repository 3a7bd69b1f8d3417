set(out ${PROJECT_BINARY_DIR}/generated)
set(script ${PROJECT_SOURCE_DIR}/cmake/generate_proto.cmake)
file(GLOB protos CONFIGURE_DEPENDS lootworks/v1/*.proto)

foreach(proto IN LISTS protos)
  cmake_path(GET proto STEM name)
  set(outputs ${out}/proto/${name}.c ${out}/proto/${name}.h)
  add_custom_command(
    OUTPUT ${outputs} ${out}/lootworks/v1/${name}.pb-c.c ${out}/lootworks/v1/${name}.pb-c.h
    COMMAND ${CMAKE_COMMAND} -DPROTOC=${LW_PROTOC} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR} -DOUT=${out}
            -DNAME=${name} -P ${script}
    DEPENDS ${proto} ${script}
    COMMENT "Compiling ${name}.proto")
  list(APPEND sources ${outputs})
  list(APPEND included ${out}/lootworks/v1/${name}.pb-c.c)
endforeach()

set_source_files_properties(${included} PROPERTIES HEADER_FILE_ONLY ON)
add_library(lw_proto STATIC ${sources} packers.c)
target_include_directories(lw_proto SYSTEM PUBLIC ${out})
target_include_directories(lw_proto PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(lw_proto PUBLIC PkgConfig::protobuf_c)
