/* Boss encounters on real servers: crowds, restarts, a lost host, and real servers' folders. */
#include <stdlib.h>

#include "proto/boss.h"
#include "tests/integration/harness/harness.h"
#include "tests/support/disk.h"

#define BOSSES "EliteMobs/custombosses/"
#define BONES "level: 20\nhealthMultiplier: 10\nuniqueLootList: [material=BONE]\n"
#define ENORMOUS 1e9

enum {
    CROWD = 1000,
};

static const EncounterUpdate *update_of(struct answer answer)
{
    assert_applied(answer);
    return REPLY(answer, EncounterUpdate);
}

static const EncounterUpdate *spawn(struct cluster *cluster, const char *id, const char *boss)
{
    SpawnBoss *command = LW_NEW(&cluster->arena, SpawnBoss);
    command->boss = LW_BORROW(boss);
    command->level = 10;
    return update_of(CALL(cluster, command, .subject = id));
}

static HitBoss *blow(struct cluster *cluster, uint64_t body, const char *player, double damage)
{
    BossHit *hit = LW_NEW(&cluster->arena, BossHit);
    hit->body = body;
    hit->player = LW_BORROW(player);
    hit->damage = damage;
    HitBoss *batch = LW_NEW(&cluster->arena, HitBoss);
    LW_APPEND(&cluster->arena, batch->hits, batch->n_hits, hit);
    return batch;
}

static const EncounterStatus *fight_to_death(struct cluster *cluster, const char *id,
                                             const char *boss)
{
    const EncounterUpdate *update = spawn(cluster, id, boss);
    for (uint32_t phase = 1; phase <= update->status->phase_count; phase++) {
        assert_int_equal(update->status->phase, phase);
        update = update_of(
            CALL(cluster, blow(cluster, update->status->body, PLAYER, ENORMOUS), .subject = id));
        ReportBossDestination *ready = LW_NEW(&cluster->arena, ReportBossDestination);
        ready->body = update->status->body;
        ready->destination = BOSS_DESTINATION_READY;
        if (update->change == ENCOUNTER_CHANGE_SWITCH_WAITING)
            update = update_of(CALL(cluster, ready, .subject = id));
    }
    assert_int_equal(update->change, ENCOUNTER_CHANGE_DIED);
    return update->status;
}

/* How many players have been paid. Fails the test if one was paid twice. */
static size_t players_paid(struct cluster *cluster)
{
    struct lw_map paid = {0};
    size_t count;
    AuditEvent **events = cluster_audit(cluster, "mailbox", &count);
    for (size_t i = 0; i < count; i++) {
        if (!lw_text_equal(events[i]->origin, "boss"))
            continue;
        assert_null(lw_map_get(&paid, events[i]->subject));
        lw_map_put(&cluster->arena, &paid, events[i]->subject, events[i]);
    }
    return paid.count;
}

TEST(a_thousand_damagers_on_four_servers_are_paid_once_though_the_worker_dies_in_the_payout)
{
    static const char *const servers[] = {"a", "b", "c", "d"};
    struct cluster *cluster = cluster_open("boss-crowd");
    cluster_file(cluster, BOSSES "one.yml", BONES);
    cluster_file(cluster, "boss.yml", "serverLeaseSeconds: 3600");
    cluster_spawn(cluster, "mailbox");
    struct child *worker = cluster_start(cluster, "boss");
    spawn(cluster, "raid", "one.yml");
    for (size_t n = 1; n <= CROWD; n++)
        POST(cluster, blow(cluster, 1, cluster_player(cluster, n), 0.1), .subject = "raid",
             .server = servers[n % LW_COUNT(servers)]);
    const EncounterUpdate *update =
        update_of(CALL(cluster, blow(cluster, 1, PLAYER, ENORMOUS), .subject = "raid"));
    child_kill(worker);
    assert_int_equal(update->change, ENCOUNTER_CHANGE_DIED);
    assert_int_equal(update->status->damager_count, CROWD);

    REDIS(cluster, "FLUSHALL");
    child_restart(worker);
    EVENTUALLY(players_paid(cluster) == CROWD);
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(a_regional_boss_that_dies_in_phase_three_respawns_as_phase_one_across_a_restart)
{
    struct cluster *cluster = cluster_open("boss-respawn");
    cluster_file(cluster, BOSSES "one.yml",
                 "isRegionalBoss: true\nspawnCooldown: 0.05\nphases: [two.yml:0.6, two.yml:0.3]");
    cluster_file(cluster, BOSSES "two.yml", "spawnCooldown: 999");
    cluster_file(cluster, "boss.yml", "serverLeaseSeconds: 3600");
    struct child *worker = cluster_start(cluster, "boss");
    const EncounterStatus *dead = fight_to_death(cluster, "lair", "one.yml");
    child_kill(worker);
    child_restart(worker);

    struct answer notice = AWAIT_NOTICE(cluster, "boss", "a", EncounterUpdate);
    assert_int_equal(update_of(notice)->change, ENCOUNTER_CHANGE_RESPAWNED);
    assert_string_equal(update_of(notice)->body->file, "one.yml");
    assert_int_equal(dead->phase, 3);
    assert_true(notice.header->decided_at_ms >= dead->respawns_at_ms);
    cluster_close(cluster);
}

static bool hosts(struct cluster *cluster, const char *server)
{
    struct answer answer =
        CALL(cluster, LW_NEW(&cluster->arena, JoinEncounter), .subject = "raid", .server = server);
    return lw_text_equal(update_of(answer)->status->host, server);
}

TEST(when_the_host_falls_silent_another_server_finishes_the_fight)
{
    struct cluster *cluster = cluster_open("boss-host");
    cluster_file(cluster, BOSSES "one.yml", BONES "onDeathCommands: [say dead]");
    cluster_file(cluster, "boss.yml", "serverLeaseSeconds: 4");
    START(cluster, "mailbox", "boss");
    spawn(cluster, "raid", "one.yml");
    assert_applied(CALL(cluster, blow(cluster, 1, OTHER_PLAYER, 1), .subject = "raid"));
    EVENTUALLY(hosts(cluster, "b"));

    const EncounterUpdate *update = update_of(
        CALL(cluster, blow(cluster, 1, PLAYER, ENORMOUS), .subject = "raid", .server = "b"));
    require(update->orders != NULL && update->orders->n_console_commands == 1);
    EVENTUALLY(players_paid(cluster) == 2);
    cluster_close(cluster);
}

/* Returns how many there were. */
static size_t fight_every_chain(struct cluster *cluster)
{
    const BossList *list = REPLY(CALL(cluster, LW_NEW(&cluster->arena, ListBosses)), BossList);
    size_t chains = 0;
    for (size_t i = 0; i < list->n_bosses; i++)
        if (list->bosses[i]->phase_count > 1)
            fight_to_death(cluster, lw_text_format(&cluster->arena, "chain-%zu", chains++),
                           list->bosses[i]->file);
    return chains;
}

#define LOOTWORKS(cluster, ...) run_expect(RUN((cluster), "lootworks", __VA_ARGS__), 0)

TEST(the_default_bosses_can_be_fought_and_managed_from_the_command_line)
{
    struct cluster *cluster = cluster_open("boss-verbs");
    cluster_file(cluster, "boss.yml", "serverLeaseSeconds: 3600");
    START(cluster, "mailbox", "boss", "enchant");
    assert_contains(LOOTWORKS(cluster, "boss", "list"), "tide_warden.yml");
    LOOTWORKS(cluster, "boss", "spawn", "ember_king", "raid", "--host", "b", "--at", "w,1,2,3");
    assert_string_equal(
        update_of(AWAIT_NOTICE(cluster, "boss", "b", EncounterUpdate))->location->world, "w");
    assert_contains(LOOTWORKS(cluster, "boss", "hit", "raid", "999", PLAYER), "phase 2 of 3");
    assert_contains(LOOTWORKS(cluster, "boss", "show", "raid"), PLAYER "  350");
    EVENTUALLY(strstr(LOOTWORKS(cluster, "boss", "encounters"), "raid") != NULL);
    assert_contains(LOOTWORKS(cluster, "boss", "kill", "raid"), "raid is over");

    assert_int_equal(fight_every_chain(cluster), 2);
    EVENTUALLY(strstr(LOOTWORKS(cluster, "coins", "show", PLAYER), " 700 ") != NULL);
    cluster_verify(cluster);
    cluster_close(cluster);
}

TEST(every_phase_chain_of_the_real_servers_is_fought_to_the_death)
{
    static const struct {
        const char *name;
        size_t chains;
    } servers[] = {{"server-a", 15}, {"server-b", 7}};
    const char *shared = disk_shared_folder();
    for (size_t i = 0; i < LW_COUNT(servers); i++) {
        struct cluster *cluster = cluster_open(servers[i].name);
        cluster_set(cluster, "LOOTWORKS_CONFIG",
                    lw_text_format(&cluster->arena, "%s/real-configs/%s", shared, servers[i].name));
        START(cluster, "mailbox", "boss");
        assert_int_equal(fight_every_chain(cluster), servers[i].chains);
        cluster_verify(cluster);
        cluster_close(cluster);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_thousand_damagers_on_four_servers_are_paid_once_though_the_worker_dies_in_the_payout),
        cmocka_unit_test(
            a_regional_boss_that_dies_in_phase_three_respawns_as_phase_one_across_a_restart),
        cmocka_unit_test(when_the_host_falls_silent_another_server_finishes_the_fight),
        cmocka_unit_test(the_default_bosses_can_be_fought_and_managed_from_the_command_line),
        cmocka_unit_test(every_phase_chain_of_the_real_servers_is_fought_to_the_death),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
