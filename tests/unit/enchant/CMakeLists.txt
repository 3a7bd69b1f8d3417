lw_suites(unit lw_enchant lw_workshop lw_testbed)
if(LW_SANITIZE)
  target_compile_definitions(enchant_sampling_test PRIVATE LW_SANITIZE)
endif()
