add_subdirectory(verify)
lw_library(lw_audit_tool lw_verify lw_cli)
file(GLOB report CONFIGURE_DEPENDS report/*.c)
target_sources(lw_audit_tool PRIVATE ${report})
