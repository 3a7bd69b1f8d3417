/* Boosters, daily rewards, gifts and checkable rolls, through the CLI on the real stack. */
#include "base/clock.h"
#include "base/zone.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

static struct cluster *cluster;
static struct child *fragments;

static int open_cluster(void **state __attribute__((unused)))
{
    cluster = cluster_open("boosters");
    cluster_file(cluster, "realms.yml", "realms: [survival, skyblock]");
    cluster_file(cluster, "yRankup/fragments.yml",
                 "blocks: {stone: {material: STONE, chance: 100, amount: 20}}");
    cluster_file(cluster, "yRankup/config.yml",
                 "bonus: {vip: {order: 1, permission: yrankup.vip, bonus: 10}}");
    cluster_file(cluster, "crates/vote.yml",
                 "rewardSlots: 10-11\ntimeoutSeconds: 3600\nrewards:\n"
                 "- {id: bread, item: BREAD, rarity: Common, weight: 90}\n"
                 "- {id: gem, item: EMERALD, rarity: Rare, weight: 10}\n");
    /* The day begins in twelve hours, so that none begins during the test. */
    cluster_file(cluster, "daily/login.yml",
                 lw_text_format(&cluster->arena,
                                "timeZone: UTC\ndayStartsAt: '%02d:00'\n"
                                "rewards: [{action: [{keys: vote}]}]",
                                (int)((lw_clock_wall_ms() / LW_HOUR_MS + 12) % 24)));
    fragments = cluster_spawn(cluster, "fragments");
    START(cluster, "mailbox", "enchant", "workshop", "crates", "boss", "skills");
    child_await_ready(fragments);
    return 0;
}

static const char *player(size_t number)
{
    return cluster_player(cluster, number);
}

static int64_t mine(size_t number, const char *realm)
{
    BlockBroken *broken = LW_NEW(&cluster->arena, BlockBroken);
    broken->material = "STONE";
    LW_APPEND(&cluster->arena, broken->permissions, broken->n_permissions, "yrankup.vip");
    return REPLY(CALL(cluster, broken, .subject = player(number), .realm = realm), FragmentsEarned)
        ->thousandths;
}

static void join(size_t number, const char *server, const char *realm, const char *name)
{
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = LW_BORROW(name);
    assert_applied(
        CALL(cluster, claim, .subject = player(number), .server = server, .realm = realm));
}

static size_t count_at(json_t *json, const char *path)
{
    return json_array_size(json_at(json, path));
}

TEST(a_weekend_holds_in_every_partition_from_its_answer_on_and_through_a_crash)
{
    json_t *started = CLI_JSON(0, "booster", "start", "fragments", "2x", "--for", "48h", "--realm",
                               "skyblock", "--name", "Double weekend");
    for (size_t i = 1; i <= 12; i++)
        assert_int_equal(mine(i, "skyblock"), 44000);
    assert_int_equal(mine(1, "survival"), 22000);
    assert_contains(CLI(0, "booster", "list"), "2x fragments in skyblock");
    assert_int_equal(count_at(CLI_JSON(0, "booster", "list", "--realm", "survival"), "boosters"),
                     0);

    child_kill(fragments);
    REDIS(cluster, "FLUSHALL");
    child_restart(fragments);
    assert_int_equal(mine(2, "skyblock"), 44000);

    const char *id = text_at(started, "booster.id");
    CLI(0, "booster", "end", id, "--reason", "test", "--dry-run");
    assert_int_equal(mine(2, "skyblock"), 44000);
    assert_contains(CLI(0, "booster", "end", id, "--reason", "test"), "Ended 2x");
    assert_contains(CLI(0, "booster", "end", id, "--reason", "test"), "nothing changed");
    assert_int_equal(mine(2, "skyblock"), 22000);
}

TEST(a_booster_ends_by_itself)
{
    CLI(0, "booster", "start", "fragments", "3", "--for", "1s");
    EVENTUALLY(mine(1, "survival") == 22000);
    assert_int_equal(count_at(CLI_JSON(0, "booster", "list"), "boosters"), 0);
}

TEST(a_shops_boosters_start_once_and_a_chargeback_ends_them)
{
    join(20, "shop", "survival", "Buyer");
    EVENTUALLY(RUN(cluster, "lootworks", "coins", "show", "Buyer").status == 0);
    for (int i = 0; i < 2; i++) {
        CLI(0, "booster", "start", "fragments", "2", "--for", "1h", "--player",
            i == 0 ? "Buyer" : player(20), "--request-id", "order-1");
        CLI(0, "booster", "start", "fragments", "1.5", "--for", "1h", "--request-id", "order-1");
    }
    assert_int_equal(count_at(CLI_JSON(0, "booster", "list", "--player", "Buyer"), "boosters"), 2);
    assert_int_equal(mine(20, "survival"), 66000);

    assert_contains(CLI(0, "revoke", "order-1", "--reason", "chargeback"), "2x fragments");
    CLI(0, "revoke", "order-1", "--reason", "chargeback");
    CLI(0, "booster", "start", "fragments", "1.5", "--for", "1h", "--request-id", "order-1");
    assert_int_equal(mine(20, "survival"), 22000);
    CLI(0, "online", "release", "shop");
}

TEST(a_mistake_in_a_booster_is_named)
{
    static const char *const rows[][4] = {
        {"xp", "2", "1h", "fragments"},
        {"coins", "200%", "1h", "from 1.01 to 100"},
        {"coins", "2", "60", "30m"},
    };
    for (size_t i = 0; i < LW_COUNT(rows); i++)
        assert_contains(
            text_at(CLI_JSON(2, "booster", "start", rows[i][0], rows[i][1], "--for", rows[i][2]),
                    "error"),
            rows[i][3]);
    assert_contains(
        CLI_ERROR("booster", "start", "coins", "2", "--for", "1h", "--realm", "skyblok"),
        "skyblock");
    assert_contains(CLI_ERROR("booster", "start", "rare", "2", "--for", "1h", "--crate", "vot"),
                    "vote");
    assert_contains(CLI_ERROR("booster", "start", "coins", "2", "--until", "2020-01-01"), "future");
}

TEST(two_servers_that_race_for_a_daily_reward_get_one)
{
    struct ticket tickets[6];
    for (size_t i = 0; i < LW_COUNT(tickets); i++)
        tickets[i] = POST(cluster, LW_NEW(&cluster->arena, ClaimDaily), .subject = player(30),
                          .server = i % 2 == 0 ? "a" : "b");
    size_t claimed = 0;
    for (size_t i = 0; i < LW_COUNT(tickets); i++)
        claimed += cluster_answer(cluster, tickets[i]).header->refusal == NULL;
    assert_int_equal(claimed, 1);
    assert_contains(CLI_ERROR("daily", "claim", player(30)), "claimed this today");
    assert_int_equal(crate_stats(cluster, "vote", player(30))->keys, 1);

    CLI(0, "daily", "set", "6", player(31), "--reason", "outage");
    assert_int_equal(number_at(CLI_JSON(0, "daily", "claim", player(31), "login"), "streak"), 7);
    assert_contains(CLI(0, "daily", "show", player(31)), "a streak of 7 days");
}

static int64_t keys_of(size_t first, size_t last)
{
    int64_t sum = 0;
    for (size_t i = first; i <= last; i++)
        sum += crate_stats(cluster, "vote", player(i))->keys;
    return sum;
}

TEST(a_gift_reaches_everyone_online_once_and_is_revoked_as_one)
{
    for (size_t i = 40; i < 52; i++)
        join(i, i < 48 ? "one" : "two", i < 48 ? "survival" : "skyblock", "");
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player(40),
                        .server = "one"));
    EVENTUALLY(count_at(CLI_JSON(0, "online", "list"), "players") == 11);
    assert_contains(CLI_ERROR("online", "give", "keys", "vot", "1"), "vote");
    assert_int_equal(number_at(CLI_JSON(0, "online", "give", "keys", "vote", "2", "--realm",
                                        "skyblock", "--dry-run"),
                               "players"),
                     4);
    for (size_t i = 0; i < 2; i++) {
        json_t *given = CLI_JSON(0, "online", "give", "keys", "vote", "2", "--request-id", "party");
        assert_int_equal(number_at(given, "players"), 11);
        join(52, "two", "skyblock", "");
    }
    EVENTUALLY(keys_of(40, 52) == 22);
    /* This player gets the gift on arrival, unless the test has taken more than 30 s. */
    join(40, "two", "skyblock", "");
    int64_t late = keys_of(40, 40) / 2;
    assert_int_equal(count_at(CLI_JSON(0, "revoke", "party", "--reason", "mistake"), "parts"),
                     11 + late);
    assert_int_equal(keys_of(40, 52), 0);

    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player(41),
                        .server = "one"));
    CLI(0, "online", "give", "keys", "vote", "1", "--request-id", "slip");
    EVENTUALLY(keys_of(40, 52) == 12);
    CLI(0, "revoke", "slip", "--reason", "mistake");
    join(41, "two", "skyblock", "");
    assert_int_equal(keys_of(40, 52), 0);
}

static const char *save(const char *name, const char *text)
{
    return file_with(cluster, name, text);
}

/* With no settings at all, as on a player's computer. */
static json_t *verify_rolls(int status, const char *events, const char *before, const char *after,
                            const char *odds)
{
    const char *program = lw_text_format(&cluster->arena, "%s/lootworks", cluster->bin);
    return cluster_json(cluster, run_expect(RUN(cluster, "env", "-i", program, "verify", "--rolls",
                                                "--file", events, "--fairness", before,
                                                "--fairness", after, "--odds", odds, "--json"),
                                            status));
}

TEST(a_player_checks_their_rolls_from_public_data_alone)
{
    const char *before = save("before.json", CLI(0, "fairness", "show", "--json"));
    const char *odds = save("odds.json", CLI(0, "explain", "crate", "vote", "--json"));
    CLI(0, "crate", "give", "vote", "21", player(60));
    CLI(0, "crate", "open", "vote", player(60), "--count", "10");
    CLI(0, "booster", "start", "rare", "3", "--for", "1h", "--player", player(60));
    assert_contains(CLI(0, "crate", "odds", "vote", player(60)), "25%");
    CLI(0, "crate", "open", "vote", player(60), "--count", "10");
    assert_applied(CALL(cluster, reserve_opening(cluster, "vote", false), .subject = player(60)));
    const char *events =
        save("mine.jsonl", CLI(0, "audit", "export", "--player", player(60), "--worker", "crates"));

    const char *held = save("held.json", CLI(0, "fairness", "rotate", "--json"));
    assert_contains(CLI(0, "fairness", "show"), "crates worker holds back a key until an opening");
    assert_contains(text_at(verify_rolls(1, events, before, held, odds), "error"),
                    "could not be checked");

    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, CancelOpening), .subject = player(60)));
    EVENTUALLY(count_at(CLI_JSON(0, "fairness", "show", "--worker", "crates"), "held_back") == 0);
    const char *after = save("after.json", CLI(0, "fairness", "show", "--json"));
    json_t *checked = verify_rolls(0, events, before, after, odds);
    assert_int_equal(number_at(checked, "rolls_recomputed"), 21);
    assert_int_equal(number_at(checked, "draws_at_published_odds"), 21);
    assert_string_equal(text_at(checked, "roll_list.20.verdict"), "confirmed");
    assert_contains(
        run_expect(RUN(cluster, "python3", "docs/examples/check_rolls.py", events, after), 0),
        "21 rolls are right");

    const char *boast = save(
        "boast.json", "{\"crate\": \"vote\", \"rewards\": [{\"id\": \"bread\", \"chance\": 0.8},"
                      "{\"id\": \"gem\", \"chance\": 0.2, \"rare\": true}]}");
    assert_contains(text_at(verify_rolls(1, events, before, after, boast), "violations.0.message"),
                    "The published odds give 0.8");
    assert_contains(CLI_ERROR("verify", "--fairness", odds), "fairness show --json");
    assert_int_equal(number_at(CLI_JSON(0, "verify", "--fairness", after), "rolls_recomputed"), 21);
}

TEST(the_audit_log_of_all_the_above_is_clean)
{
    json_t *verified;
    EVENTUALLY(number_at(verified = CLI_JSON(0, "verify"), "commands_on_their_way") == 0);
    assert_true(number_at(verified, "boosted") >= 15);
    assert_int_equal(number_at(verified, "daily_claims"), 2);
    assert_int_equal(number_at(CLI_JSON(0, "verify", "--settled"), "gifts"), 2);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_weekend_holds_in_every_partition_from_its_answer_on_and_through_a_crash),
        cmocka_unit_test(a_booster_ends_by_itself),
        cmocka_unit_test(a_shops_boosters_start_once_and_a_chargeback_ends_them),
        cmocka_unit_test(a_mistake_in_a_booster_is_named),
        cmocka_unit_test(two_servers_that_race_for_a_daily_reward_get_one),
        cmocka_unit_test(a_gift_reaches_everyone_online_once_and_is_revoked_as_one),
        cmocka_unit_test(a_player_checks_their_rolls_from_public_data_alone),
        cmocka_unit_test(the_audit_log_of_all_the_above_is_clean),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}
