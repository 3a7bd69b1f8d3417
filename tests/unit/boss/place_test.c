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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_id_neither_doubles_a_regional_boss_nor_ends_its_cooldown),
        cmocka_unit_test(another_realm_place_or_boss_and_an_instance_are_free),
        cmocka_unit_test(
            a_boss_that_is_removed_after_death_stays_so_until_an_admin_frees_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
