/* Healing and resets, regional bosses, timeouts, kills and unloads. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/boss/fight.h"

#define TWO_PHASES HEALTH_350 "phases: [two.yml:0.5]\n"
#define REGIONAL                                                                         \
    TWO_PHASES "isRegionalBoss: true\nspawnCooldown: 2\nonSpawnBlockStates: [spawn-1]\n" \
               "onRemoveBlockStates: [remove-1]\nannouncementPriority: 1\nspawnMessage: Here\n"
#define LAST                                                                        \
    HEALTH_350 "spawnCooldown: 9\nonSpawnBlockStates: [spawn-2]\n"                  \
               "onRemoveBlockStates: [remove-2]\nuniqueLootList: [material=BONE]\n" \
               "onDeathCommands: [say dead]\n"
#define DAY_MS (24LL * 60 * MINUTE_MS)

static void reach_phase_two(struct testbed *bed)
{
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, ENORMOUS);
    testbed_advance(bed, SECOND_MS);
}

static const EncounterUpdate *unload(struct testbed *bed)
{
    return applied(send_from(bed, "a", LW_NEW(&bed->arena, UnloadBoss)));
}

static const EncounterUpdate *notice(struct testbed *bed, EncounterChange change)
{
    const EncounterUpdate *update = NOTICE(bed, "a", EncounterUpdate);
    require(update != NULL);
    assert_int_equal(update->change, change);
    return update;
}

TEST(ordinary_healing_to_the_maximum_keeps_the_phase_and_the_damage_table)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    reach_phase_two(bed);
    HealBoss *heal = LW_NEW(&bed->arena, HealBoss);
    heal->body = 2;
    heal->amount = 9999;
    const EncounterStatus *status = applied(send_from(bed, "a", heal))->status;
    assert_near(status->health, 350);
    assert_true(status->phase == 2 && status->damager_count == 1);
    heal->body = 1;
    assert_refused(send_from(bed, "a", heal), "WRONG_BODY");
    heal->amount = -1;
    assert_refused(send_from(bed, "a", heal), "BAD_AMOUNT");
    testbed_close(bed);
}

TEST(grace_holds_off_the_end_of_combat_for_20_ticks_but_not_damage)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, ENORMOUS);
    assert_near(hit(bed, PLAYER, 5)->status->health, 170);
    testbed_advance(bed, SECOND_MS - 1);
    assert_refused(end_combat(bed), "IN_GRACE");
    testbed_advance(bed, 1);
    assert_applied(end_combat(bed));
    testbed_close(bed);
}

TEST(the_full_heal_returns_to_phase_one_silently_with_its_mount_and_no_blocks)
{
    struct testbed *bed =
        BED("one.yml", REGIONAL "mountedEntity: HORSE\nonSpawnCommands: [say one]", "two.yml",
            LAST "mountedEntity: SPIDER\ncullReinforcements: false");
    reach_phase_two(bed);
    const EncounterUpdate *update = applied(end_combat(bed));
    assert_int_equal(update->change, ENCOUNTER_CHANGE_RESET);
    assert_true(update->status->phase == 1 && update->status->body == 3);
    assert_near(update->status->health, 350);
    assert_true(update->silent && update->n_announcements == 0);
    assert_true(update->orders->remove_mount && update->orders->cull_reinforcements &&
                update->orders->rearm_once_summons);
    assert_string_equal(update->body->mount, "HORSE");
    assert_string_equal(commands_of(bed, update), "say one");
    assert_string_equal(blocks_of(bed, update), "");
    testbed_close(bed);
}

TEST(a_reset_publishes_the_event_too)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    reach_phase_two(bed);
    report_body(bed);
    assert_refused(end_combat(bed), "IN_GRACE");
    testbed_advance(bed, SECOND_MS);
    end_combat(bed);
    report_body(bed);
    const BossPhaseSwitched *event = NOTICE(bed, "*", BossPhaseSwitched);
    require(event != NULL);
    assert_true(event->reset && event->from_phase == 2 && event->to_phase == 1);
    testbed_close(bed);
}

TEST(a_reset_clears_the_damage_table_so_earlier_damagers_get_nothing)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", LAST);
    reach_phase_two(bed);
    assert_int_equal(applied(end_combat(bed))->status->damager_count, 0);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, PLAYER), "1 BONE");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "");
    testbed_close(bed);
}

TEST(a_full_heal_in_phase_one_keeps_the_body)
{
    struct testbed *bed = BED("one.yml", HEALTH_350);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, 100);
    const EncounterUpdate *update = applied(end_combat(bed));
    assert_null(update->body);
    assert_near(update->status->health, 350);
    assert_int_equal(details(bed)->n_damagers, 0);
    testbed_close(bed);
}

TEST(a_reset_brings_the_boss_back_from_a_phase_spawn_location)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", "phaseSpawnLocation: arena,9,9,9");
    reach_phase_two(bed);
    report_destination(bed, BOSS_DESTINATION_READY);
    testbed_advance(bed, SECOND_MS);
    const EncounterUpdate *update = applied(end_combat(bed));
    assert_string_equal(update->location->world, "world");
    assert_near(update->status->home->z, 3);
    testbed_close(bed);
}

static void assert_no_full_heal(struct testbed *bed, const char *cause)
{
    reach_phase_two(bed);
    struct answer answer = end_combat(bed);
    assert_refused(answer, "NO_FULL_HEAL");
    assert_contains(answer.header->refusal->message, cause);
    assert_int_equal(details(bed)->status->phase, 2);
    testbed_close(bed);
}

TEST(instanced_bosses_phantoms_and_the_setting_prevent_the_full_heal)
{
    assert_no_full_heal(BED("one.yml", TWO_PHASES "instanced: true", "two.yml", LAST), "instanced");
    assert_no_full_heal(BED("one.yml", TWO_PHASES, "two.yml", "entityType: phantom"), "phantom");
    assert_no_full_heal(BED("one.yml", TWO_PHASES, "two.yml", LAST,
                            "EliteMobs/MobCombatSettings.yml",
                            "regenerateCustomBossHealthOnCombatEnd: false"),
                        "regenerateCustomBossHealthOnCombatEnd");
}

TEST(a_regional_boss_applies_the_old_phases_removal_blocks_then_the_new_ones_spawn_blocks)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    assert_string_equal(blocks_of(bed, spawn(bed, "one.yml")), "spawn-1");
    const EncounterUpdate *update = hit(bed, PLAYER, ENORMOUS);
    assert_string_equal(blocks_of(bed, update), "remove-1; spawn-2");
    assert_true(update->orders->blocks[0]->removal && !update->orders->blocks[1]->removal);
    assert_near(update->orders->blocks[0]->origin->y, 2);
    assert_string_equal(blocks_of(bed, hit(bed, PLAYER, ENORMOUS)), "remove-2");
    testbed_close(bed);
}

TEST(a_boss_that_is_not_regional_has_no_transitive_blocks)
{
    struct testbed *bed = BED("one.yml", LAST);
    assert_string_equal(blocks_of(bed, spawn(bed, "one.yml")), "");
    assert_string_equal(blocks_of(bed, hit_to_death(bed)), "");
    testbed_close(bed);
}

TEST(a_megabyte_of_blocks_reaches_the_host_whole_and_in_order)
{
    enum {
        BLOCKS = 40000,
        LINE_BYTES = 32
    };
    struct testbed *bed = testbed_open();
    char *text = LW_ALLOC(&bed->arena, char, BLOCKS *LINE_BYTES);
    int size = sprintf(text, HEALTH_350 "isRegionalBoss: true\nonSpawnBlockStates:\n");
    for (int i = 0; i < BLOCKS; i++)
        size += sprintf(text + size, "- %d,0,0/minecraft:stone\n", i);
    fight_file(bed, "one.yml", text);
    assert_string_equal(errors_of(bed), "");

    const EncounterUpdate *update = spawn(bed, "one.yml");
    assert_int_equal(update->orders->n_blocks, 0);
    assert_int_equal(update->orders->block_notices, bed->last.result_count - 1);
    long next = 0;
    for (size_t i = 1; i < bed->last.result_count; i++) {
        const BossBlocks *run = LW_BODY(bed->last.results[i].envelope, BossBlocks);
        for (size_t j = 0; j < run->n_states; j++)
            assert_int_equal(strtol(run->states[j], NULL, 10), next++);
    }
    assert_int_equal(next, BLOCKS);
    testbed_close(bed);
}

TEST(a_regional_boss_respawns_as_phase_one_after_phase_ones_cooldown_and_is_announced)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    spawn(bed, "one.yml");
    assert_int_equal(hit_to_death(bed)->status->state, ENCOUNTER_STATE_RESPAWNING);
    stay(bed, 2 * MINUTE_MS - 1);
    assert_refused(send_from(bed, "a", hit_command(bed, PLAYER, 1)), "NOT_ALIVE");
    testbed_advance(bed, 1);
    const EncounterUpdate *update = notice(bed, ENCOUNTER_CHANGE_RESPAWNED);
    assert_true(update->status->phase == 1 && update->status->damager_count == 0);
    assert_string_equal(announcements_of(bed, update), "Here");
    assert_string_equal(blocks_of(bed, update), "spawn-1");
    testbed_close(bed);
}

TEST(a_respawn_that_falls_due_with_no_server_waits_for_one)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    spawn(bed, "one.yml");
    hit_to_death(bed);
    testbed_advance(bed, DAY_MS);
    const EncounterUpdate *update = join(bed, "b");
    assert_int_equal(update->change, ENCOUNTER_CHANGE_RESPAWNED);
    assert_string_equal(blocks_of(bed, update), "spawn-1");
    testbed_close(bed);
}

static EncounterState state_after_death(const char *keys)
{
    struct testbed *bed = testbed_open();
    fight_file(bed, "one.yml",
               lw_text_format(&bed->arena, HEALTH_350 "isRegionalBoss: true\n%s", keys));
    testbed_start(bed, &boss_worker);
    spawn(bed, "one.yml");
    hit_to_death(bed);
    testbed_advance(bed, 1);
    EncounterState state = details(bed)->status->state;
    testbed_close(bed);
    return state;
}

TEST(a_cooldown_of_zero_respawns_at_once_and_a_negative_one_never)
{
    assert_int_equal(state_after_death("spawnCooldown: 0.0"), ENCOUNTER_STATE_ALIVE);
    assert_int_equal(state_after_death("spawnCooldown: -1"), ENCOUNTER_STATE_OVER);
    assert_int_equal(state_after_death("removeAfterDeath: true"), ENCOUNTER_STATE_OVER);
    assert_int_equal(state_after_death("instanced: true"), ENCOUNTER_STATE_OVER);
}

TEST(a_boss_that_was_disabled_in_its_cooldown_does_not_respawn)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    spawn(bed, "one.yml");
    hit_to_death(bed);
    fight_file(bed, "one.yml", "isEnabled: false");
    testbed_start(bed, &boss_worker);
    stay(bed, 2 * MINUTE_MS);
    assert_contains(notice(bed, ENCOUNTER_CHANGE_ABANDONED)->warning, "disabled");
    testbed_close(bed);
}

TEST(the_timeout_is_phase_ones_and_a_switch_does_not_start_it_again)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES "timeout: 2", "two.yml",
                              LAST "timeout: 60\nannouncementPriority: 1\nescapeMessage: Gone");
    spawn(bed, "one.yml");
    stay(bed, MINUTE_MS);
    hit(bed, PLAYER, ENORMOUS);
    stay(bed, MINUTE_MS);
    const EncounterUpdate *update = notice(bed, ENCOUNTER_CHANGE_ESCAPED);
    assert_string_equal(announcements_of(bed, update), "Gone");
    assert_string_equal(commands_of(bed, update), "");
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(a_timeout_of_zero_is_none)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "timeout: 0");
    assert_int_equal(spawn(bed, "one.yml")->status->escapes_at_ms, 0);
    stay(bed, MINUTE_MS);
    assert_int_equal(details(bed)->status->state, ENCOUNTER_STATE_ALIVE);
    testbed_close(bed);
}

TEST(a_kill_applies_removal_blocks_but_gives_no_loot_and_runs_no_death_commands)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    reach_phase_two(bed);
    assert_null(applied(kill_boss(bed, false))->orders);
    const EncounterUpdate *update = notice(bed, ENCOUNTER_CHANGE_KILLED);
    assert_string_equal(blocks_of(bed, update), "remove-2");
    assert_string_equal(commands_of(bed, update), "");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "");
    assert_int_equal(update->status->state, ENCOUNTER_STATE_RESPAWNING);
    assert_refused(kill_boss(bed, false), "NOT_ALIVE");
    assert_int_equal(applied(kill_boss(bed, true))->status->state, ENCOUNTER_STATE_OVER);
    testbed_close(bed);
}

TEST(an_unload_is_no_defeat_and_a_regional_boss_comes_back_as_it_was)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    reach_phase_two(bed);
    const EncounterUpdate *update = unload(bed);
    assert_int_equal(update->change, ENCOUNTER_CHANGE_UNLOADED);
    assert_null(update->orders);
    testbed_advance(bed, DAY_MS);

    update = join(bed, "a");
    assert_int_equal(update->change, ENCOUNTER_CHANGE_LOADED);
    assert_string_equal(update->body->file, "two.yml");
    assert_near(update->status->health, 175);
    assert_null(update->orders);
    hit_to_death(bed);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 BONE");
    testbed_close(bed);
}

TEST(an_unload_ends_an_ordinary_boss_with_no_loot)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", LAST);
    reach_phase_two(bed);
    assert_int_equal(unload(bed)->status->state, ENCOUNTER_STATE_OVER);
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "");
    testbed_close(bed);
}

TEST(an_id_is_taken_for_a_day_after_the_end_and_then_no_row_is_left)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", LAST);
    reach_phase_two(bed);
    unload(bed);
    testbed_advance(bed, 30 * DAY_MS);
    assert_int_equal(details(bed)->status->state, ENCOUNTER_STATE_OVER);
    assert_refused(send_from(bed, "a", spawn_command(bed, "one.yml")), "ENCOUNTER_EXISTS");
    testbed_advance(bed, DAY_MS);
    for (size_t i = 0; i < boss_worker.row_kind_count; i++)
        assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, boss_worker.row_kinds[i].name),
                         0);
    testbed_close(bed);
}

TEST(no_full_heal_happens_while_the_file_of_its_setting_is_broken)
{
    assert_no_full_heal(
        BED("one.yml", TWO_PHASES, "two.yml", LAST, "EliteMobs/MobCombatSettings.yml", "a: ["),
        "regenerateCustomBossHealthOnCombatEnd");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_healing_to_the_maximum_keeps_the_phase_and_the_damage_table),
        cmocka_unit_test(grace_holds_off_the_end_of_combat_for_20_ticks_but_not_damage),
        cmocka_unit_test(the_full_heal_returns_to_phase_one_silently_with_its_mount_and_no_blocks),
        cmocka_unit_test(a_reset_publishes_the_event_too),
        cmocka_unit_test(a_reset_clears_the_damage_table_so_earlier_damagers_get_nothing),
        cmocka_unit_test(a_full_heal_in_phase_one_keeps_the_body),
        cmocka_unit_test(a_reset_brings_the_boss_back_from_a_phase_spawn_location),
        cmocka_unit_test(instanced_bosses_phantoms_and_the_setting_prevent_the_full_heal),
        cmocka_unit_test(
            a_regional_boss_applies_the_old_phases_removal_blocks_then_the_new_ones_spawn_blocks),
        cmocka_unit_test(a_boss_that_is_not_regional_has_no_transitive_blocks),
        cmocka_unit_test(a_megabyte_of_blocks_reaches_the_host_whole_and_in_order),
        cmocka_unit_test(
            a_regional_boss_respawns_as_phase_one_after_phase_ones_cooldown_and_is_announced),
        cmocka_unit_test(a_respawn_that_falls_due_with_no_server_waits_for_one),
        cmocka_unit_test(a_cooldown_of_zero_respawns_at_once_and_a_negative_one_never),
        cmocka_unit_test(a_boss_that_was_disabled_in_its_cooldown_does_not_respawn),
        cmocka_unit_test(the_timeout_is_phase_ones_and_a_switch_does_not_start_it_again),
        cmocka_unit_test(a_timeout_of_zero_is_none),
        cmocka_unit_test(
            a_kill_applies_removal_blocks_but_gives_no_loot_and_runs_no_death_commands),
        cmocka_unit_test(an_unload_is_no_defeat_and_a_regional_boss_comes_back_as_it_was),
        cmocka_unit_test(an_unload_ends_an_ordinary_boss_with_no_loot),
        cmocka_unit_test(an_id_is_taken_for_a_day_after_the_end_and_then_no_row_is_left),
        cmocka_unit_test(no_full_heal_happens_while_the_file_of_its_setting_is_broken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
