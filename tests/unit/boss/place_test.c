/* A regional boss's cooldown belongs to its place, whatever an encounter is called. */
#include "tests/unit/boss/fight.h"

#define REGIONAL HEALTH_350 "isRegionalBoss: true\n"

static struct answer spawn_as(struct testbed *bed, const char *id)
{
    return ASK(bed, spawn_command(bed, "one.yml"), .subject = id, .server = "b");
}

TEST(another_id_neither_doubles_a_regional_boss_nor_ends_its_cooldown)
{
    struct testbed *bed = BED("one.yml", REGIONAL "spawnCooldown: 30");
    spawn(bed, "one.yml");
    assert_refused(spawn_as(bed, "twin"), "PLACE_TAKEN");
    int64_t respawns_at_ms = hit_to_death(bed)->status->respawns_at_ms;
    testbed_advance(bed, 29 * (int64_t)MINUTE_MS);
    /* These fall in every partition. */
    for (int i = 0; i < 12; i++) {
        SpawnBoss *again = spawn_command(bed, "ONE");
        again->location->world = "World";
        again->location->x += 0.5;
        again->location->yaw = i;
        struct answer answer =
            ASK(bed, again, .subject = lw_text_format(&bed->arena, "again-%d", i));
        assert_refused(answer, "PLACE_TAKEN");
        assert_string_equal(REPLY(answer, EncounterEntry)->id, FIGHT);
        assert_int_equal(REPLY(answer, EncounterEntry)->status->respawns_at_ms, respawns_at_ms);
    }
    testbed_advance(bed, MINUTE_MS);
    assert_int_equal(join(bed, "b")->change, ENCOUNTER_CHANGE_RESPAWNED);
    testbed_close(bed);
}

TEST(another_realm_place_or_boss_and_an_instance_are_free)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "two.yml", REGIONAL);
    spawn(bed, "one.yml");
    SpawnBoss *command = spawn_command(bed, "one.yml");
    assert_applied(ASK(bed, command, .subject = "realm", .realm = "sky"));
    assert_applied(ASK(bed, spawn_command(bed, "two.yml"), .subject = "boss"));
    command->instanced = true;
    assert_applied(ASK(bed, command, .subject = "instance"));
    command->instanced = false;
    command->location->z++;
    assert_applied(ASK(bed, command, .subject = "place"));
    testbed_close(bed);
}

TEST(a_boss_that_is_removed_after_death_stays_so_until_an_admin_frees_its_place)
{
    struct testbed *bed = BED("one.yml", REGIONAL "removeAfterDeath: true");
    spawn(bed, "one.yml");
    hit_to_death(bed);
    testbed_advance(bed, 400 * 24 * 60 * (int64_t)MINUTE_MS);
    assert_refused(spawn_as(bed, "again"), "PLACE_TAKEN");
    assert_refused(kill_boss(bed, false), "NOT_ALIVE");
    assert_applied(kill_boss(bed, true));
    assert_applied(spawn_as(bed, "again"));
    testbed_close(bed);
}

/* FIGHT spawns just after a rival in another partition, which it cannot see yet. */
static struct testbed *raced(void)
{
    struct testbed *bed = BED("one.yml", REGIONAL "uniqueLootList: [material=BONE]");
    assert_applied(spawn_as(bed, "rival"));
    testbed_advance(bed, 1);
    bed->other_partitions = TESTBED_BEHIND;
    spawn(bed, "one.yml");
    bed->other_partitions = TESTBED_CURRENT;
    return bed;
}

TEST(of_two_spawns_at_once_the_later_yields_at_its_next_join)
{
    struct testbed *bed = raced();
    const EncounterUpdate *earlier =
        applied(ASK(bed, LW_NEW(&bed->arena, JoinEncounter), .subject = "rival"));
    assert_int_equal(earlier->status->state, ENCOUNTER_STATE_ALIVE);
    const EncounterUpdate *later = join(bed, "a");
    assert_int_equal(later->status->state, ENCOUNTER_STATE_OVER);
    assert_contains(later->warning, "rival");
    testbed_close(bed);
}

TEST(of_two_spawns_at_once_the_later_pays_nothing_however_soon_it_dies)
{
    struct testbed *bed = raced();
    assert_int_equal(hit(bed, PLAYER, ENORMOUS)->change, ENCOUNTER_CHANGE_ABANDONED);
    assert_string_equal(loot_of(bed, PLAYER), "");
    testbed_close(bed);
}

TEST(a_regional_boss_does_not_spawn_while_its_place_cannot_be_looked_up)
{
    struct testbed *bed = BED("one.yml", REGIONAL, "plain.yml", HEALTH_350);
    bed->other_partitions = TESTBED_RESTORING;
    assert_refused(spawn_as(bed, "early"), "PLACE_UNKNOWN");
    spawn(bed, "plain.yml");
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_id_neither_doubles_a_regional_boss_nor_ends_its_cooldown),
        cmocka_unit_test(another_realm_place_or_boss_and_an_instance_are_free),
        cmocka_unit_test(
            a_boss_that_is_removed_after_death_stays_so_until_an_admin_frees_its_place),
        cmocka_unit_test(of_two_spawns_at_once_the_later_yields_at_its_next_join),
        cmocka_unit_test(of_two_spawns_at_once_the_later_pays_nothing_however_soon_it_dies),
        cmocka_unit_test(a_regional_boss_does_not_spawn_while_its_place_cannot_be_looked_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
