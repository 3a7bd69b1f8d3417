lw_suites(unit lw_simulate unit_client_shared lw_enchant lw_workshop lw_crates lw_boss
          lw_fragments lw_skills)
