# The program `lootworks`. lw_cli_verbs holds every verb and what they call.

set(root ${PROJECT_SOURCE_DIR})
file(GLOB sources CONFIGURE_DEPENDS
     */*.c ${root}/lib/cli/show/*.c ${root}/lib/operations/*/*.c
     ${root}/tools/audit/*.c ${root}/tools/audit/report/*.c ${root}/tools/audit/verbs/*.c
     ${root}/tools/simulate/*/*.c ${root}/workers/*/verbs/*.c)
set(libraries lw_workers lw_crate_import lw_simulate lw_verify lw_client lw_elitemobs lw_process lw_runtime)

file(GLOB topics CONFIGURE_DEPENDS ${root}/tools/*/verbs/*.c ${root}/workers/*/verbs/*.c)
list(TRANSFORM topics REPLACE "^.*/(.*)\\.c$" "\\1")
list(SORT topics)
foreach(stem IN LISTS topics)
  string(APPEND declarations "extern const struct cli_topic cli_${stem}_topic;\n")
  string(APPEND topic_list "&cli_${stem}_topic, ")
endforeach()

# A worker has a main.c once it has a descriptor.
file(GLOB mains CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/workers
     ${PROJECT_SOURCE_DIR}/workers/*/main.c)
foreach(main IN LISTS mains)
  cmake_path(GET main PARENT_PATH worker)
  string(APPEND declarations "extern const struct lw_worker ${worker}_worker;\n")
  string(APPEND worker_list "&${worker}_worker, ")
endforeach()
file(GLOB workers RELATIVE ${PROJECT_SOURCE_DIR}/workers ${PROJECT_SOURCE_DIR}/workers/*)
foreach(worker IN LISTS workers)
  if(TARGET lw_${worker})
    list(APPEND libraries lw_${worker})
  endif()
endforeach()

configure_file(index.c.in index.c @ONLY)
add_library(lw_cli_verbs STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/index.c)
target_link_libraries(lw_cli_verbs PUBLIC ${libraries} lw_cli lw_redis)

add_executable(lootworks main.c)
target_link_libraries(lootworks PRIVATE lw_cli_verbs)
