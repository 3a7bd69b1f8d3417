# lw_cli is the frame. A sub-folder with a CMakeLists.txt makes libraries of its own; the C files of
# any other go into lw_cli_verbs, which ties them all together.

lw_library(lw_cli lw_game lw_files lw_settings lw_kafka)
target_compile_definitions(lw_cli PRIVATE LW_VERSION="${PROJECT_VERSION}")

lw_add_subdirectories(*)
file(GLOB sources CONFIGURE_DEPENDS */*.c)
get_directory_property(folders SUBDIRECTORIES)
foreach(folder IN LISTS folders)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  list(APPEND libraries ${targets})
  file(GLOB own ${folder}/*.c)
  list(REMOVE_ITEM sources ${own})
endforeach()
foreach(library IN ITEMS lw_client lw_elitemobs lw_process lw_runtime)
  if(TARGET ${library})
    list(APPEND libraries ${library})
  endif()
endforeach()

file(GLOB topics CONFIGURE_DEPENDS verbs/*.c)
foreach(topic IN LISTS topics)
  cmake_path(GET topic STEM stem)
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
