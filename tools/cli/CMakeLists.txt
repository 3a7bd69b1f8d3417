# The program `lootworks`. Each verbs folder of a worker or a tool is a library, lw_OWNER_verbs.

set(root ${PROJECT_SOURCE_DIR})
file(GLOB folders CONFIGURE_DEPENDS ${root}/tools/*/verbs ${root}/workers/*/verbs)
list(REMOVE_ITEM folders ${CMAKE_CURRENT_SOURCE_DIR}/verbs)
foreach(folder IN LISTS folders)
  string(REGEX REPLACE "^.*/(.*)/verbs$" "lw_\\1" owner ${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(${owner}_verbs STATIC ${sources})
  target_link_libraries(${owner}_verbs PUBLIC lw_cli $<TARGET_NAME_IF_EXISTS:${owner}>
                        $<TARGET_NAME_IF_EXISTS:${owner}_tool>)
  list(APPEND libraries ${owner}_verbs)
endforeach()
target_link_libraries(lw_crates_verbs PUBLIC lw_crate_import)

file(GLOB topics CONFIGURE_DEPENDS ${root}/tools/*/verbs/*.c ${root}/workers/*/verbs/*.c)
list(TRANSFORM topics REPLACE "^.*/(.*)\\.c$" "\\1")
list(SORT topics)
foreach(stem IN LISTS topics)
  string(APPEND declarations "extern const struct cli_topic cli_${stem}_topic;\n")
  string(APPEND topic_list "&cli_${stem}_topic, ")
endforeach()
configure_file(index.c.in index.c @ONLY)

add_library(lw_cli_verbs STATIC ${CMAKE_CURRENT_BINARY_DIR}/index.c)
lw_subfolders(lw_cli_verbs)
target_link_libraries(lw_cli_verbs PUBLIC ${libraries} lw_cli lw_workers lw_process)

add_executable(lootworks main.c)
target_link_libraries(lootworks PRIVATE lw_cli_verbs)
