# Builds this folder into the programs as lw_folder_defaults, so that they run from anywhere.

file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM files CMakeLists.txt)

# The list is a file of its own so that removing a default also rebuilds.
set(list ${CMAKE_CURRENT_BINARY_DIR}/files.txt)
file(CONFIGURE OUTPUT ${list} CONTENT "${files}")

set(script ${PROJECT_SOURCE_DIR}/cmake/embed_folder.cmake)
set(source ${CMAKE_CURRENT_BINARY_DIR}/defaults.c)
add_custom_command(
  OUTPUT ${source}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DLIST=${list} -DOUTPUT=${source}
          -P ${script}
  DEPENDS ${files} ${list} ${script}
  VERBATIM)
add_library(lw_defaults STATIC ${source})
target_link_libraries(lw_defaults PRIVATE lw_base)
