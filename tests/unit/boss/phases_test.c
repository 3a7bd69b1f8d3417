/* Phase switches: thresholds, what carries over, spawn locations and the event. */
#include "tests/unit/boss/fight.h"

#define TWO_PHASES HEALTH_350 "phases: [two.yml:0.5]\n"
#define ELSEWHERE "phaseSpawnLocation: arena,100,64,100,90,0\n"

TEST(the_stray_becomes_a_skeleton_at_60_percent_and_a_wither_skeleton_at_30)
{
    struct testbed *bed =
        BED("one.yml",
            "isEnabled: true\nlevel: 50\nhealthMultiplier: 10\nentityType: STRAY\n"
            "powers: [attack_gravity.lua]\nphases:\n- two.yml:0.60\n- three.yml:0.30\n",
            "two.yml",
            "level: 50\nhealthMultiplier: 10\nentityType: SKELETON\n"
            "powers: [attack_gravity.lua, arrow_fireworks.lua]\n",
            "three.yml",
            "level: 50\nhealthMultiplier: 10\nentityType: WITHER_SKELETON\n"
            "powers: [arrow_rain.lua]\n");
    const EncounterUpdate *update = spawn(bed, "one.yml");
    assert_string_equal(update->body->entity_type, "STRAY");
    assert_near(update->status->health, 2048);
    assert_near(update->status->next_fraction, 0.6);
    assert_int_equal(hit(bed, PLAYER, 819)->change, ENCOUNTER_CHANGE_DAMAGED);

    update = hit(bed, PLAYER, 1);
    assert_string_equal(update->body->entity_type, "SKELETON");
    assert_near(update->status->health, 2048 * 0.6);
    assert_int_equal(update->body->n_powers, 2);
    assert_null(update->location);

    update = hit(bed, PLAYER, 615);
    assert_string_equal(update->body->entity_type, "WITHER_SKELETON");
    assert_near(update->status->health, 2048 * 0.3);
    assert_int_equal(update->body->n_powers, 1);
    assert_string_equal(update->body->powers[0]->text, "arrow_rain.lua");
    testbed_close(bed);
}

TEST(a_hit_that_lands_exactly_on_the_threshold_switches)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    spawn(bed, "one.yml");
    assert_int_equal(hit(bed, PLAYER, 174.5)->status->phase, 1);
    assert_int_equal(hit(bed, PLAYER, 0.5)->status->phase, 2);
    testbed_close(bed);
}

TEST(a_phase_starts_at_its_share_of_its_own_max_health_and_excess_damage_is_lost)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", "level: 20\nhealthMultiplier: 20");
    spawn(bed, "one.yml");
    const EncounterStatus *status = hit(bed, PLAYER, 340)->status;
    assert_near(status->max_health, 700);
    assert_near(status->health, 350);
    testbed_close(bed);
}

TEST(each_enormous_hit_advances_exactly_one_of_seven_phases)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "phases: [p.yml:0.99999, p.yml:0.8, p.yml:0.6, p.yml:0.3, p.yml:0.1, "
                       "p.yml:0.03]",
            "p.yml", HEALTH_350);
    spawn(bed, "one.yml");
    for (uint32_t phase = 2; phase <= 7; phase++) {
        const EncounterUpdate *update = hit(bed, PLAYER, 1e308);
        assert_int_equal(update->change, ENCOUNTER_CHANGE_SWITCHED);
        assert_int_equal(update->status->phase, phase);
    }
    assert_int_equal(hit(bed, PLAYER, 1e308)->change, ENCOUNTER_CHANGE_DIED);
    testbed_close(bed);
}

TEST(phases_come_by_falling_fraction_and_only_phase_one_decides_them)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "phases: [low.yml:0.2, high.yml:0.7]", "high.yml",
            HEALTH_350 "phases: [other.yml:0.5]", "low.yml", HEALTH_350, "other.yml", HEALTH_350);
    assert_contains(warnings_of(bed), "high.yml: Its 'phases' has no effect");
    assert_int_equal(spawn(bed, "one.yml")->status->phase_count, 3);
    assert_string_equal(hit(bed, PLAYER, ENORMOUS)->status->phase_file, "high.yml");
    assert_string_equal(hit(bed, PLAYER, ENORMOUS)->status->phase_file, "low.yml");
    testbed_close(bed);
}

TEST(a_phase_at_fraction_zero_comes_with_the_killing_hit_and_dies_of_the_next)
{
    struct testbed *bed = BED("one.yml", HEALTH_350 "phases: [two.yml:0]", "two.yml", HEALTH_350);
    assert_contains(warnings_of(bed), "starts with no health");
    spawn(bed, "one.yml");
    assert_int_equal(hit(bed, PLAYER, 349)->change, ENCOUNTER_CHANGE_DAMAGED);
    assert_int_equal(hit(bed, PLAYER, 1)->change, ENCOUNTER_CHANGE_SWITCHED);
    assert_int_equal(hit(bed, PLAYER, 1)->change, ENCOUNTER_CHANGE_DIED);
    testbed_close(bed);
}

TEST(hits_on_a_replaced_body_are_dropped_even_within_the_batch)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    spawn(bed, "one.yml");
    HitBoss *late = hit_command(bed, OTHER_PLAYER, 10);
    HitBoss *batch = hit_command(bed, PLAYER, 200);
    LW_APPEND(&bed->arena, batch->hits, batch->n_hits, late->hits[0]);
    const EncounterUpdate *update = applied(send_from(bed, "a", batch));
    assert_int_equal(update->hits_counted, 1);
    assert_int_equal(update->hits_dropped, 1);

    update = applied(send_from(bed, "b", late));
    assert_int_equal(update->hits_dropped, 1);
    assert_near(update->status->health, 175);
    assert_int_equal(update->status->damager_count, 1);
    testbed_close(bed);
}

TEST(the_damage_table_lasts_across_phases_and_counts_the_crossing_hit)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, 5);
    hit(bed, PLAYER, 200);
    hit(bed, PLAYER, 10);
    const EncounterDetails *table = details(bed);
    require(table->n_damagers == 2);
    assert_near(table->damagers[0]->damage, 210);
    assert_near(table->damagers[1]->damage, 5);
    testbed_close(bed);
}

TEST(a_phase_without_a_level_keeps_the_encounters_and_an_explicit_one_replaces_it)
{
    struct testbed *bed =
        BED("one.yml", "level: dynamic\nphases: [b.yml:0.8, c.yml:0.6, d.yml:0.4]", "b.yml",
            "level: -1", "c.yml", "level: 40", "d.yml", "entityType: HUSK");
    SpawnBoss *command = spawn_command(bed, "one.yml");
    assert_refused(send_from(bed, "a", command), "BAD_LEVEL");
    command->level = 25;
    assert_int_equal(applied(send_from(bed, "a", command))->body->level, 25);
    assert_int_equal(hit(bed, PLAYER, ENORMOUS)->body->level, 25);
    assert_int_equal(hit(bed, PLAYER, ENORMOUS)->body->level, 40);
    assert_int_equal(hit(bed, PLAYER, ENORMOUS)->body->level, 40);
    testbed_close(bed);
}

TEST(phase_one_decides_normalized_combat_and_the_leash)
{
    struct testbed *bed =
        BED("one.yml", TWO_PHASES "normalizedCombat: true\nisRegionalBoss: true\nleashRadius: 30",
            "two.yml", "normalizedCombat: false\nisRegionalBoss: false\nleashRadius: 5",
            "EliteMobs/MobCombatSettings.yml", "normalizeRegionalBosses: false");
    spawn(bed, "one.yml");
    const EncounterStatus *status = hit(bed, PLAYER, ENORMOUS)->status;
    assert_true(status->normalized_combat && status->regional);
    assert_near(status->leash_radius, 30);
    testbed_close(bed);
}

TEST(a_phase_brings_its_own_equipment_disguise_and_damage)
{
    struct testbed *bed =
        BED("one.yml", TWO_PHASES "helmet: IRON_HELMET", "two.yml",
            "mainHand: BOW\ndisguise: GIANT\ndamageMultiplier: 2.5\nname: $bossLevel Archer");
    assert_string_equal(spawn(bed, "one.yml")->body->equipment->helmet, "IRON_HELMET");
    const BossBody *body = hit(bed, PLAYER, ENORMOUS)->body;
    assert_string_equal(body->equipment->helmet, "");
    assert_string_equal(body->equipment->main_hand, "BOW");
    assert_string_equal(body->disguise, "GIANT");
    assert_string_equal(body->name, "&4『&c20&4』&f Archer");
    assert_near(body->damage_multiplier, 2.5);
    testbed_close(bed);
}

TEST(a_switch_is_silent_runs_spawn_commands_and_is_no_death)
{
    struct testbed *bed = BED(
        "one.yml",
        TWO_PHASES "announcementPriority: 1\nspawnMessage: Here\nonSpawnCommands: [say one]\n"
                   "onDeathCommands: [say dead]\nuniqueLootList: [material=BONE]",
        "two.yml", "announcementPriority: 1\nspawnMessage: Again\nonSpawnCommands: [/say $level]");
    const EncounterUpdate *update = spawn(bed, "one.yml");
    assert_false(update->silent);
    assert_string_equal(announcements_of(bed, update), "Here");
    assert_string_equal(commands_of(bed, update), "say one");

    update = hit(bed, PLAYER, ENORMOUS);
    assert_true(update->silent);
    assert_string_equal(announcements_of(bed, update), "");
    assert_string_equal(commands_of(bed, update), "say 20");
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(a_switch_removes_the_old_mount_and_the_new_phase_brings_its_own)
{
    struct testbed *bed =
        BED("one.yml", TWO_PHASES "mountedEntity: HORSE", "two.yml", "mountedEntity: spider.yml");
    spawn(bed, "one.yml");
    const EncounterUpdate *update = hit(bed, PLAYER, ENORMOUS);
    assert_true(update->orders->remove_mount);
    assert_string_equal(update->body->mount, "spider.yml");
    testbed_close(bed);
}

TEST(once_summons_start_afresh_in_each_phase)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml",
                              "powers:\n- summon:once:imp.yml\n- summon:onHit:0.5:imp.yml\n"
                              "- summonable:filename=imp.yml:summonType=ONCE\n"
                              "- {summonType: ONCE, amount: 2, chance: 0.5, id: '7'}\n");
    spawn(bed, "one.yml");
    const EncounterUpdate *update = hit(bed, PLAYER, ENORMOUS);
    BossPower **powers = update->body->powers;
    assert_true(update->orders->rearm_once_summons);
    assert_true(powers[0]->summons_once && powers[2]->summons_once && powers[3]->summons_once);
    assert_false(powers[1]->summons_once);
    assert_string_equal(powers[3]->json,
                        "{\"summonType\":\"ONCE\",\"amount\":2,\"chance\":0.5,\"id\":\"7\"}");
    testbed_close(bed);
}

TEST(another_song_replaces_the_track_and_the_same_or_none_lets_it_play_on)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "song: march\nphases: [b.yml:0.8, c.yml:0.6, d.yml:0.4]", "b.yml",
            "song: march", "c.yml", "level: -1", "d.yml", "song: dirge");
    assert_string_equal(spawn(bed, "one.yml")->play_song, "march");
    assert_string_equal(hit(bed, PLAYER, ENORMOUS)->play_song, "");
    const EncounterUpdate *update = hit(bed, PLAYER, ENORMOUS);
    assert_string_equal(update->play_song, "");
    assert_false(update->stop_song);
    assert_string_equal(update->status->song, "march");
    assert_string_equal(hit(bed, PLAYER, ENORMOUS)->play_song, "dirge");
    assert_true(hit(bed, PLAYER, ENORMOUS)->stop_song);
    testbed_close(bed);
}

TEST(the_phase_that_ends_decides_whether_reinforcements_are_culled)
{
    struct testbed *bed =
        BED("one.yml", HEALTH_350 "cullReinforcements: false\nphases: [b.yml:0.8, c.yml:0.6]",
            "b.yml", "level: -1", "c.yml", "cullReinforcements: false");
    spawn(bed, "one.yml");
    assert_false(hit(bed, PLAYER, ENORMOUS)->orders->cull_reinforcements);
    assert_true(hit(bed, PLAYER, ENORMOUS)->orders->cull_reinforcements);
    testbed_close(bed);
}

TEST(the_event_is_published_once_when_the_host_reports_the_body)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, ENORMOUS);
    assert_null(NOTICE(bed, "*", BossPhaseSwitched));

    assert_applied(report_body(bed));
    const BossPhaseSwitched *event = NOTICE(bed, "*", BossPhaseSwitched);
    require(event != NULL);
    assert_true(event->from_phase == 1 && event->to_phase == 2 && !event->reset);
    assert_near(event->health, 175);
    assert_applied(report_body(bed));
    assert_null(NOTICE(bed, "*", BossPhaseSwitched));
    testbed_close(bed);
}

TEST(a_switch_with_a_spawn_location_waits_and_cancels_all_damage_meanwhile)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", HEALTH_350 ELSEWHERE);
    spawn(bed, "one.yml");
    const EncounterUpdate *update = hit(bed, PLAYER, 200);
    assert_int_equal(update->change, ENCOUNTER_CHANGE_SWITCH_WAITING);
    assert_string_equal(update->location->world, "arena");
    update = hit(bed, OTHER_PLAYER, 1);
    assert_int_equal(update->hits_dropped, 1);
    assert_near(update->status->health, 350);
    assert_refused(end_combat(bed), "SWITCHING");

    testbed_advance(bed, 5 * SECOND_MS - 1);
    update = applied(report_destination(bed, BOSS_DESTINATION_READY));
    assert_null(NOTICE(bed, "*", BossPhaseSwitched));
    assert_int_equal(update->status->phase, 2);
    assert_near(update->location->yaw, 90);
    assert_near(update->status->home->x, 100);
    assert_int_equal(update->status->damager_count, 1);
    assert_near(update->status->top_damagers[0]->damage, 200);
    testbed_close(bed);
}

TEST(same_as_boss_is_the_world_that_the_boss_is_in)
{
    struct testbed *bed =
        BED("one.yml", TWO_PHASES, "two.yml", "phaseSpawnLocation: same_as_boss,100,64,100,0,0");
    spawn(bed, "one.yml");
    HitBoss *batch = hit_command(bed, PLAYER, 200);
    batch->location = LW_NEW(&bed->arena, BossLocation);
    batch->location->world = "nether";
    assert_string_equal(applied(send_from(bed, "a", batch))->location->world, "nether");
    testbed_close(bed);
}

TEST(an_unloaded_world_refuses_the_switch_and_the_boss_never_passes_the_threshold)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", ELSEWHERE);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, 100);
    for (int i = 0; i < 2; i++) {
        hit(bed, OTHER_PLAYER, ENORMOUS);
        const EncounterUpdate *update =
            applied(report_destination(bed, BOSS_DESTINATION_WORLD_NOT_LOADED));
        assert_int_equal(update->change, ENCOUNTER_CHANGE_SWITCH_REFUSED);
        assert_contains(update->warning,
                        "'arena' in the phaseSpawnLocation of two.yml is not loaded");
        assert_int_equal(update->status->phase, 1);
        assert_near(update->status->health, 250);
        assert_int_equal(update->status->damager_count, 1);
    }
    testbed_close(bed);
}

TEST(a_chunk_that_is_not_ready_within_100_ticks_refuses_the_switch)
{
    struct testbed *bed = BED("one.yml", TWO_PHASES, "two.yml", ELSEWHERE);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, ENORMOUS);
    testbed_advance(bed, 5 * SECOND_MS);
    const EncounterUpdate *update = NOTICE(bed, "a", EncounterUpdate);
    require(update != NULL);
    assert_int_equal(update->change, ENCOUNTER_CHANGE_SWITCH_REFUSED);
    assert_contains(update->warning, "within 100 ticks");
    assert_refused(report_destination(bed, BOSS_DESTINATION_READY), "NOT_SWITCHING");
    assert_int_equal(hit(bed, PLAYER, 1)->hits_counted, 1);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stray_becomes_a_skeleton_at_60_percent_and_a_wither_skeleton_at_30),
        cmocka_unit_test(a_hit_that_lands_exactly_on_the_threshold_switches),
        cmocka_unit_test(
            a_phase_starts_at_its_share_of_its_own_max_health_and_excess_damage_is_lost),
        cmocka_unit_test(each_enormous_hit_advances_exactly_one_of_seven_phases),
        cmocka_unit_test(phases_come_by_falling_fraction_and_only_phase_one_decides_them),
        cmocka_unit_test(a_phase_at_fraction_zero_comes_with_the_killing_hit_and_dies_of_the_next),
        cmocka_unit_test(hits_on_a_replaced_body_are_dropped_even_within_the_batch),
        cmocka_unit_test(the_damage_table_lasts_across_phases_and_counts_the_crossing_hit),
        cmocka_unit_test(
            a_phase_without_a_level_keeps_the_encounters_and_an_explicit_one_replaces_it),
        cmocka_unit_test(phase_one_decides_normalized_combat_and_the_leash),
        cmocka_unit_test(a_phase_brings_its_own_equipment_disguise_and_damage),
        cmocka_unit_test(a_switch_is_silent_runs_spawn_commands_and_is_no_death),
        cmocka_unit_test(a_switch_removes_the_old_mount_and_the_new_phase_brings_its_own),
        cmocka_unit_test(once_summons_start_afresh_in_each_phase),
        cmocka_unit_test(another_song_replaces_the_track_and_the_same_or_none_lets_it_play_on),
        cmocka_unit_test(the_phase_that_ends_decides_whether_reinforcements_are_culled),
        cmocka_unit_test(the_event_is_published_once_when_the_host_reports_the_body),
        cmocka_unit_test(a_switch_with_a_spawn_location_waits_and_cancels_all_damage_meanwhile),
        cmocka_unit_test(same_as_boss_is_the_world_that_the_boss_is_in),
        cmocka_unit_test(
            an_unloaded_world_refuses_the_switch_and_the_boss_never_passes_the_threshold),
        cmocka_unit_test(a_chunk_that_is_not_ready_within_100_ticks_refuses_the_switch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
