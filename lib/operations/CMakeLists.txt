lw_library(lw_operations lw_audit lw_redis lw_runtime)
file(GLOB parts CONFIGURE_DEPENDS */*.c)
target_sources(lw_operations PRIVATE ${parts})
target_compile_definitions(lw_operations PRIVATE LW_VERSION="${PROJECT_VERSION}")
