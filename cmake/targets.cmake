# The kinds of target. Each takes every C file of its folder, so a new file needs no edit here.

# Adds each folder that matches a pattern and has a CMakeLists.txt.
function(lw_add_subdirectories)
  foreach(pattern IN LISTS ARGN)
    file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${pattern}/CMakeLists.txt)
    foreach(list IN LISTS lists)
      cmake_path(GET list PARENT_PATH folder)
      add_subdirectory(${folder})
    endforeach()
  endforeach()
endfunction()

# lw_library(NAME DEPENDENCY...): the folder's C files, less main.c and the test suites.
function(lw_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "(/main|_test)\\.c$")
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

# lw_subfolders(NAME): adds the C files of the folder's subfolders to its library.
function(lw_subfolders name)
  file(GLOB sources CONFIGURE_DEPENDS */*.c)
  target_sources(${name} PRIVATE ${sources})
endfunction()

# lw_worker(NAME DEPENDENCY...): the library lw_NAME, and lootworks-NAME from main.c.
function(lw_worker name)
  lw_library(lw_${name} lw_game ${ARGN})
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/main.c)
    add_executable(lootworks-${name} main.c)
    target_link_libraries(lootworks-${name} PRIVATE lw_${name} lw_process)
  endif()
endfunction()

# lw_embed(NAME SYMBOL PATTERN...): a library that holds the folder's text files which match, at any
# depth, as the struct lw_folder SYMBOL.
function(lw_embed name symbol)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  list(REMOVE_ITEM files CMakeLists.txt)
  # The list is a file of its own, so that removing a file also rebuilds.
  set(list ${CMAKE_CURRENT_BINARY_DIR}/files.txt)
  file(CONFIGURE OUTPUT ${list} CONTENT "${files}")

  set(script ${PROJECT_SOURCE_DIR}/cmake/embed_folder.cmake)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR} -DLIST=${list} -DOUTPUT=${source}
            -DSYMBOL=${symbol} -P ${script}
    DEPENDS ${files} ${list} ${script}
    VERBATIM)
  add_library(${name} STATIC ${source})
  target_link_libraries(${name} PRIVATE lw_base)
endfunction()

# lw_suites(LABEL DEPENDENCY...): one cmocka program for each *_test.c, named LABEL/FOLDER/STEM in
# CTest. The folder's other C files are shared by them.
function(lw_suites label)
  cmake_path(GET CMAKE_CURRENT_SOURCE_DIR FILENAME folder)
  file(GLOB suites CONFIGURE_DEPENDS *_test.c)
  file(GLOB shared CONFIGURE_DEPENDS *.c)
  list(FILTER shared EXCLUDE REGEX "(/main|_test)\\.c$")
  set(dependencies ${ARGN} PkgConfig::cmocka)
  if(shared)
    lw_library(${label}_${folder}_shared ${dependencies})
    list(PREPEND dependencies ${label}_${folder}_shared)
  endif()
  set(group ${label}/${folder})
  if(label STREQUAL folder)
    set(group ${label})
  endif()
  foreach(suite IN LISTS suites)
    cmake_path(GET suite STEM stem)
    set(target ${folder}_${stem})
    add_executable(${target} ${suite})
    target_link_libraries(${target} PRIVATE ${dependencies})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
    add_test(NAME ${group}/${stem} COMMAND ${target}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${group}/${stem} PROPERTIES
                         LABELS ${label} TIMEOUT 600 ENVIRONMENT LW_BIN=${PROJECT_BINARY_DIR}/bin)
  endforeach()
endfunction()

# lw_binaries_target(NAME): builds the CLI, the desk and the workers, and no test.
function(lw_binaries_target name)
  add_custom_target(${name})
  file(GLOB workers RELATIVE ${PROJECT_SOURCE_DIR}/workers ${PROJECT_SOURCE_DIR}/workers/*)
  list(TRANSFORM workers PREPEND lootworks-)
  foreach(binary IN ITEMS lootworks lootworks-desk ${workers})
    if(TARGET ${binary})
      add_dependencies(${name} ${binary})
    endif()
  endforeach()
endfunction()
