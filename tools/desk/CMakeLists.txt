lw_embed(lw_desk_files desk_files pages/* openapi.yaml)
lw_library(lw_desk_server lw_desk_files lw_operations lw_process lw_workers PkgConfig::microhttpd)

add_executable(lootworks-desk main.c)
target_link_libraries(lootworks-desk PRIVATE lw_desk_server)
target_compile_definitions(lootworks-desk PRIVATE LW_VERSION="${PROJECT_VERSION}")
