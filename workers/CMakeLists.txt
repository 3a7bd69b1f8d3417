# Each worker, and lw_workers: all of them, for tools (lib/game/workers.h).

lw_add_subdirectories(* */import)

file(GLOB libraries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */main.c)
list(TRANSFORM libraries REPLACE "(.*)/main.c" "lw_\\1")
lw_library(lw_workers ${libraries})
