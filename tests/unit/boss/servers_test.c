/* One encounter fought from several servers, the loss of its host, and bad commands. */
#include "tests/unit/boss/fight.h"

#define BOSS HEALTH_350 "uniqueLootList: [material=BONE]\nonDeathCommands: [say dead]\n"

TEST(every_server_hears_of_a_change_and_only_the_host_gets_orders)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    assert_string_equal(join(bed, "c")->body->file, "one.yml");
    const EncounterUpdate *answer = applied(send_from(bed, "b", hit_command(bed, PLAYER, 400)));
    const EncounterUpdate *host = NOTICE(bed, "a", EncounterUpdate);
    const EncounterUpdate *other = NOTICE(bed, "c", EncounterUpdate);
    require(host != NULL && other != NULL);
    assert_int_equal(bed->last.result_count, 3);
    assert_int_equal(other->change, ENCOUNTER_CHANGE_DIED);
    assert_string_equal(commands_of(bed, host), "say dead");
    assert_true(answer->orders == NULL && other->orders == NULL);
    testbed_close(bed);
}

TEST(a_host_that_asks_for_no_answer_still_gets_its_orders)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    BossCommand *command = LW_NEW(&bed->arena, BossCommand);
    command->header = LW_NEW(&bed->arena, Header);
    command->header->subject = FIGHT;
    command->header->server_id = "a";
    lw_message_set_body(command, hit_command(bed, PLAYER, 400));
    testbed_raw(bed, &boss_worker, FIGHT, lw_message_pack(&bed->arena, command));
    require(NOTICE(bed, "a", EncounterUpdate) != NULL);
    assert_string_equal(commands_of(bed, NOTICE(bed, "a", EncounterUpdate)), "say dead");
    testbed_close(bed);
}

TEST(a_spawn_can_name_another_server_as_the_host)
{
    struct testbed *bed = BED("one.yml", BOSS "onSpawnCommands: [say here]");
    SpawnBoss *command = spawn_command(bed, "ONE");
    command->host = "b";
    assert_null(applied(send_from(bed, "admin", command))->orders);
    require(NOTICE(bed, "b", EncounterUpdate) != NULL);
    assert_string_equal(commands_of(bed, NOTICE(bed, "b", EncounterUpdate)), "say here");
    testbed_close(bed);
}

TEST(only_the_host_heals_ends_combat_and_reports)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    join(bed, "b");
    assert_refused(send_from(bed, "b", LW_NEW(&bed->arena, HealBoss)), "NOT_HOST");
    assert_refused(send_from(bed, "b", LW_NEW(&bed->arena, EndBossCombat)), "NOT_HOST");
    assert_refused(send_from(bed, "b", LW_NEW(&bed->arena, ReportBossBody)), "NOT_HOST");
    testbed_close(bed);
}

TEST(a_silent_host_passes_the_encounter_to_the_next_server_and_is_told)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    hit(bed, OTHER_PLAYER, 10);
    testbed_advance(bed, LEASE_MS - 1);
    join(bed, "b");
    join(bed, "c");
    testbed_advance(bed, 1);
    for (const char *const *server = (const char *const[]){"a", "b", "c", NULL}; *server;
         server++) {
        const EncounterUpdate *update = NOTICE(bed, *server, EncounterUpdate);
        require(update != NULL);
        assert_int_equal(update->change, ENCOUNTER_CHANGE_HOST_CHANGED);
        assert_string_equal(update->status->host, "b");
    }
    assert_null(hit_to_death(bed)->orders);
    assert_string_equal(commands_of(bed, NOTICE(bed, "b", EncounterUpdate)), "say dead");
    assert_string_equal(loot_of(bed, OTHER_PLAYER), "1 BONE");
    testbed_close(bed);
}

TEST(a_host_that_unloads_passes_the_encounter_on)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    join(bed, "b");
    const EncounterUpdate *update = applied(send_from(bed, "a", LW_NEW(&bed->arena, UnloadBoss)));
    assert_int_equal(update->change, ENCOUNTER_CHANGE_HOST_CHANGED);
    assert_string_equal(update->status->host, "b");
    testbed_close(bed);
}

TEST(a_silent_host_with_no_successor_ends_the_fight_with_no_loot)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    hit(bed, PLAYER, 349);
    testbed_advance(bed, LEASE_MS);
    require(NOTICE(bed, "a", EncounterUpdate) != NULL);
    assert_int_equal(NOTICE(bed, "a", EncounterUpdate)->change, ENCOUNTER_CHANGE_ABANDONED);
    assert_int_equal(bed->last.sent_count, 0);
    struct answer late = send_from(bed, "a", hit_command(bed, PLAYER, 1));
    assert_refused(late, "NOT_ALIVE");
    assert_int_equal(REPLY(late, EncounterUpdate)->status->state, ENCOUNTER_STATE_OVER);
    testbed_close(bed);
}

TEST(an_abandoned_regional_boss_starts_afresh_for_the_next_server)
{
    struct testbed *bed = BED("one.yml", BOSS "isRegionalBoss: true\nspawnCooldown: 60");
    spawn(bed, "one.yml");
    hit(bed, PLAYER, 349);
    testbed_advance(bed, LEASE_MS);
    const EncounterUpdate *update = join(bed, "b");
    assert_int_equal(update->change, ENCOUNTER_CHANGE_RESPAWNED);
    assert_near(update->status->health, 350);
    assert_int_equal(details(bed)->n_damagers, 0);
    testbed_close(bed);
}

TEST(a_killing_batch_that_is_sent_twice_pays_once)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    HitBoss *batch = hit_command(bed, PLAYER, 400);
    assert_applied(ASK(bed, batch, .subject = FIGHT, .request_id = "last"));
    assert_int_equal(bed->last.sent_count, 1);
    assert_true(ASK(bed, batch, .subject = FIGHT, .request_id = "last").header->repeated);
    assert_int_equal(bed->last.sent_count, 0);
    assert_refused(ASK(bed, batch, .subject = FIGHT, .request_id = ""), "NOT_ALIVE");
    assert_int_equal(bed->last.sent_count, 0);
    testbed_close(bed);
}

TEST(a_batch_with_one_bad_hit_is_refused_whole)
{
    struct testbed *bed = BED("one.yml", BOSS);
    assert_refused(send_from(bed, "a", LW_NEW(&bed->arena, HitBoss)), "NO_ENCOUNTER");
    spawn(bed, "one.yml");
    HitBoss *batch = hit_command(bed, PLAYER, 10);
    LW_APPEND(&bed->arena, batch->hits, batch->n_hits, hit_command(bed, PLAYER, -1)->hits[0]);
    assert_refused(send_from(bed, "a", batch), "BAD_AMOUNT");
    batch->hits[1] = hit_command(bed, "Notch", 1)->hits[0];
    assert_refused(send_from(bed, "a", batch), "BAD_FIELD");
    batch->hits[1] = batch->hits[0];
    while (batch->n_hits <= 1000)
        LW_APPEND(&bed->arena, batch->hits, batch->n_hits, batch->hits[0]);
    assert_refused(send_from(bed, "a", batch), "TOO_LARGE");
    assert_near(details(bed)->status->health, 350);
    testbed_close(bed);
}

TEST(a_spawn_is_refused_for_an_unknown_boss_or_a_malformed_world)
{
    struct testbed *bed = BED("ember.yml", BOSS);
    struct answer answer = send_from(bed, "a", spawn_command(bed, "embr.yml"));
    assert_refused(answer, "UNKNOWN_BOSS");
    assert_contains(answer.header->refusal->message, "did you mean 'ember.yml'");
    SpawnBoss *command = spawn_command(bed, "ember.yml");
    command->location->world = "world\nop me";
    assert_refused(send_from(bed, "a", command), "BAD_FIELD");
    testbed_close(bed);
}

TEST(an_encounter_takes_256_servers)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    for (int i = 1; i < 256; i++)
        join(bed, lw_text_format(&bed->arena, "s%d", i));
    assert_refused(send_from(bed, "z", LW_NEW(&bed->arena, JoinEncounter)), "TOO_MANY_SERVERS");
    assert_int_equal(join(bed, "s255")->status->state, ENCOUNTER_STATE_ALIVE);
    testbed_close(bed);
}

TEST(the_list_of_encounters_has_those_that_are_not_over)
{
    struct testbed *bed = BED("one.yml", BOSS);
    spawn(bed, "one.yml");
    ASK(bed, spawn_command(bed, "one.yml"), .subject = "fight-2");
    const ListEncounters *query = LW_NEW(&bed->arena, ListEncounters);
    assert_int_equal(REPLY(ASK(bed, query), EncounterList)->n_encounters, 2);
    hit_to_death(bed);
    const EncounterList *list = REPLY(ASK(bed, query), EncounterList);
    require(list->n_encounters == 1);
    assert_string_equal(list->encounters[0]->id, "fight-2");
    testbed_close(bed);
}

static uint32_t random_below(uint64_t *seed, uint32_t bound)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % bound;
}

static void make_any_move(struct testbed *bed, uint64_t *seed)
{
    const char *server = random_below(seed, 3) == 0 ? "b" : "a";
    uint32_t move = random_below(seed, 40);
    if (move < 18)
        send_from(
            bed, server,
            hit_command(bed, player_id(bed, 1 + random_below(seed, 5)), random_below(seed, 200)));
    else if (move < 24)
        report_destination(bed, 1 + random_below(seed, 4) / 3);
    else if (move < 26)
        report_body(bed);
    else if (move < 28)
        end_combat(bed);
    else if (move < 32)
        send_from(bed, server, LW_NEW(&bed->arena, JoinEncounter));
    else if (move < 34)
        send_from(bed, server, LW_NEW(&bed->arena, UnloadBoss));
    else if (move < 35)
        kill_boss(bed, false);
    else
        testbed_advance(bed, random_below(seed, move < 39 ? 6 * SECOND_MS : 2 * LEASE_MS));
}

/* How many damagers the last move's deaths had. */
static size_t damagers_of_deaths(const struct testbed *bed)
{
    for (size_t i = 0; i < bed->last.result_count; i++) {
        const EncounterUpdate *update = LW_BODY(bed->last.results[i].envelope, EncounterUpdate);
        if (update != NULL && update->change == ENCOUNTER_CHANGE_DIED) {
            assert_int_equal(update->status->phase, 3);
            return update->status->damager_count;
        }
    }
    return 0;
}

TEST(in_any_order_of_commands_only_a_death_pays_and_it_pays_each_damager_once)
{
    struct testbed *bed =
        BED("one.yml",
            HEALTH_350 "isRegionalBoss: true\ntimeout: 3\nphaseSpawnLocation: w,0,0,0\n"
                       "phases: [two.yml:0.7, three.yml:0.4]",
            "two.yml", HEALTH_350 "phaseSpawnLocation: w,1,1,1", "three.yml", BOSS);
    spawn(bed, "one.yml");
    uint64_t seed = 1;
    size_t paid = 0;
    for (int i = 0; i < 5000; i++) {
        make_any_move(bed, &seed);
        assert_int_equal(bed->last.sent_count, damagers_of_deaths(bed));
        paid += bed->last.sent_count;
        const EncounterDetails *now = details(bed);
        assert_int_equal(testbed_row_count(bed, &boss_worker, FIGHT, "damager"), now->n_damagers);
        assert_true(now->status->health >= 0 && now->status->health <= now->status->max_health);
        testbed_forget(bed);
    }
    assert_true(paid > 100);
    testbed_close(bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_server_hears_of_a_change_and_only_the_host_gets_orders),
        cmocka_unit_test(a_host_that_asks_for_no_answer_still_gets_its_orders),
        cmocka_unit_test(a_spawn_can_name_another_server_as_the_host),
        cmocka_unit_test(only_the_host_heals_ends_combat_and_reports),
        cmocka_unit_test(a_silent_host_passes_the_encounter_to_the_next_server_and_is_told),
        cmocka_unit_test(a_host_that_unloads_passes_the_encounter_on),
        cmocka_unit_test(a_silent_host_with_no_successor_ends_the_fight_with_no_loot),
        cmocka_unit_test(an_abandoned_regional_boss_starts_afresh_for_the_next_server),
        cmocka_unit_test(a_killing_batch_that_is_sent_twice_pays_once),
        cmocka_unit_test(a_batch_with_one_bad_hit_is_refused_whole),
        cmocka_unit_test(a_spawn_is_refused_for_an_unknown_boss_or_a_malformed_world),
        cmocka_unit_test(an_encounter_takes_256_servers),
        cmocka_unit_test(the_list_of_encounters_has_those_that_are_not_over),
        cmocka_unit_test(in_any_order_of_commands_only_a_death_pays_and_it_pays_each_damager_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
