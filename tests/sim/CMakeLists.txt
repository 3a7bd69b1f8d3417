lw_suites(sim lw_runtime lw_testbed lw_simulate lw_verify lw_workers)

function(simulator name)
  add_executable(${name} main.c ${ARGN})
  target_link_libraries(${name} PRIVATE sim_sim_shared)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/suites)
endfunction()

simulator(simulator)
add_test(NAME sim/seeds COMMAND simulator --seeds 100)
set_tests_properties(sim/seeds PROPERTIES LABELS sim TIMEOUT 600)

# A simulator with one safeguard taken out of a copy of one file. Some seed must notice.
# After the file come pairs: a piece of it, and what takes its place.
function(broken_simulator name file)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} source)
  math(EXPR last "${ARGC} - 1")
  foreach(next RANGE 3 ${last} 2)
    math(EXPR this "${next} - 1")
    string(FIND "${source}" "${ARGV${this}}" at)
    if(at EQUAL -1)
      message(FATAL_ERROR "${file} no longer has '${ARGV${this}}': update ${CMAKE_CURRENT_LIST_FILE}")
    endif()
    string(REPLACE "${ARGV${this}}" "${ARGV${next}}" source "${source}")
  endforeach()
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/without_${name}.c)
  file(CONFIGURE OUTPUT ${copy} CONTENT "@source@" @ONLY)
  simulator(simulator_without_${name} ${copy})
  add_test(NAME sim/without_${name} COMMAND simulator_without_${name} --seeds 2000)
  # Broken state may crash a rule first. The simulator names the seed only if a sanitizer aborts.
  set_tests_properties(sim/without_${name} PROPERTIES LABELS sim TIMEOUT 600
                       ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;UBSAN_OPTIONS=abort_on_error=1"
                       PASS_REGULAR_EXPRESSION "Seed [0-9]+ failed")
endfunction()

broken_simulator(receipts lib/decision/engine.c "input->receipted && !work->dry_run" "0")
# The proof of the state topic's end stops a former owner too, so that one is spared it here.
broken_simulator(the_fence tests/sim/kafka.c
                 "!node->member || node->generation != node->worker->generation" "0"
                 "!lw_position_follows("
                 "node->generation == node->worker->generation && !lw_position_follows(")
broken_simulator(the_wait_for_the_last_owner lib/runtime/restore.c
                 "!lw_runtime_ok(runtime, broker->committed(broker, wanted, committed, error))" "0")
broken_simulator(the_proof_of_the_end tests/sim/kafka.c "!lw_position_follows(&positions[p], error)" "0")
broken_simulator(the_watermark lib/runtime/copy.c "if (lw_mark_equal(" "if (1 || lw_mark_equal(")
broken_simulator(the_unsaved_index lib/runtime/unsaved.c "work += overlay_members(own[i], arena, overlay);"
                 "work += overlay_members(own[count - 1], arena, overlay);")
broken_simulator(the_committed_value lib/runtime/unsaved.c "later != NULL ? later->before" "0 ? later->before")
broken_simulator(the_roll_back lib/runtime/unsaved.c "i < batch->count; i++) {" "i < batch->count && 0; i++) {")
broken_simulator(the_order_of_copies tests/sim/redis.c "!write->clear && !lw_mark_equal(" "0 && !lw_mark_equal(")
broken_simulator(the_wait_for_a_write lib/runtime/unsaved.c "change_in(&unsaved->open, cached->pin) != NULL" "0")
broken_simulator(the_wait_for_a_commit lib/runtime/unsaved.c "change_in(&unsaved->sealed, cached->pin) != NULL"
                 "0")
broken_simulator(the_lease_on_answers lib/runtime/reads.c "runtime->fenced_us < LEASE_US"
                 "runtime->fenced_us < INT64_MAX")
broken_simulator(handover_numbers workers/mailbox/handover.c "delivery->handover == handover &&"
                 "handover != 0 &&")
broken_simulator(order_ids lib/decision/decision.c "LW_BORROW(order.id)" "LW_BORROW(no_order.id)")
broken_simulator(visits lib/client/presence.c "lw_text_starts_with(visit_id, client->id_prefix)"
                 "client != NULL")
broken_simulator(the_proof_of_a_save lib/client/saves.c "entry->change > changes ||" "changes == 0 ||")
broken_simulator(separate_balances lib/decision/realm.c "named = work->decision.realm;"
                 "named = split->into;")
broken_simulator(the_sum_of_a_merge lib/decision/policy.c "ledger->of_levels ?" "ledger != NULL ?")
broken_simulator(the_stock_limit workers/crates/stock.c "left_of(count, unit->limit) > 0) &&" "1) &&")
broken_simulator(stock_returns workers/crates/advance.c "if (progress->n_claimed > 0)" "if (0)"
                 "if (answer->n_granted > 0)" "if (0)")
broken_simulator(cost_refunds workers/crates/advance.c "i < progress->n_charged" "i + 1 < progress->n_charged")
broken_simulator(windows workers/crates/window.c "if (open.start_ms >= open.end_ms)" "if (0)")
broken_simulator(the_wait_for_every_partition lib/decision/admin_dice.c
                 "first_secret = periods->oldest_running;" "first_secret = periods->running;")
broken_simulator(the_end_of_a_booster lib/decision/boost.c "decision->now_ms < booster->ends_at_ms &&" "")
broken_simulator(the_check_of_acknowledged_ids lib/decision/watermark.c "if (watermark == NULL || !covers("
                 "if (watermark == NULL || 1 || !covers(")
broken_simulator(exceptions_in_acknowledgements lib/client/saves.c "lw_acks_except(client, entry);" "")
broken_simulator(the_wait_for_open_requests lib/client/acknowledge.c
                 "entry->series_worker == worker)" "entry->series_worker == worker && 0)")
