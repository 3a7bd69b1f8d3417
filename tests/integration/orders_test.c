/* A shop and its staff, through the CLI: orders by every route, debts, dry runs and imports. */
#include "base/json.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

#define TWO_REWARDS "rewardSlots: 10-16\nrewards: [{id: a, item: BREAD}, {id: b, item: CAKE}]\n"
#define HEADINGS "player,ledger,id,value\n"

static struct cluster *cluster;

static int64_t keys(const char *player)
{
    return crate_stats(cluster, "vote", player)->keys;
}

static int64_t coins(const char *player)
{
    return REPLY(CALL(cluster, LW_NEW(&cluster->arena, GetCoins), .subject = player), CoinBalance)
        ->coins;
}

static bool is_called(const char *player, const char *name)
{
    struct run run = RUN(cluster, "lootworks", "coins", "show", name, "--json");
    return strstr(run.out, player) != NULL;
}

static void join(const char *player, const char *name)
{
    ClaimPlayer *claim = LW_NEW(&cluster->arena, ClaimPlayer);
    claim->name = LW_BORROW(name);
    assert_applied(CALL(cluster, claim, .subject = player, .realm = "lobby"));
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ReleasePlayer), .subject = player));
    EVENTUALLY(is_called(player, name));
}

static void give_four_lines(const char *player)
{
    CLI(0, "crate", "give", "vote", "3", player, "--request-id", "o1");
    CLI(0, "crate", "give", "relic", "1", player, "--request-id", "o1");
    CLI(0, "coins", "give", "500", player, "--request-id", "o1");
    CLI(0, "item", "give", "unbind_scroll", "1", player, "--request-id", "o1", "--realm", "home");
}

static void an_order_pays_once_and_is_revoked_whole(void)
{
    give_four_lines("Newcomer");
    join(PLAYER, "Newcomer");
    give_four_lines(PLAYER);
    join(OTHER_PLAYER, "+Bob");
    CLI(0, "crate", "give", "vote", "3", "Newcomer", "+Bob", "--request-id", "o1");
    assert_contains(CLI_ERROR("crate", "give", "vote", "4", "+Bob", PLAYER, "--request-id", "o1"),
                    "another amount");
    assert_int_equal(keys(PLAYER), 3);
    assert_int_equal(keys(OTHER_PLAYER), 3);

    assert_contains(CLI(0, "coins", "take", "200", PLAYER), "Request id: cli-");
    json_t *report = CLI_JSON(0, "revoke", "o1", "--player", "Newcomer", "--reason", "chargeback",
                              "--request-id", "ticket-1");
    assert_int_equal(json_array_size(json_at(report, "parts")), 3);
    assert_string_equal(text_at(report, "request_id"), "ticket-1");
    assert_int_equal(keys(PLAYER) + crate_stats(cluster, "relic", PLAYER)->keys + coins(PLAYER), 0);
    assert_int_equal(number_at(CLI_JSON(0, "debts", "list"), "debts.0.amount"), 200);
    CLI(0, "coins", "give", "50", PLAYER);
    CLI(0, "debts", "forgive", PLAYER, "coins", "--amount", "100", "--reason", "goodwill");
    assert_int_equal(number_at(CLI_JSON(0, "player", "show", PLAYER), "debts.0.amount"), 50);
    CLI(0, "debts", "forgive", "Newcomer", "--reason", "withdrawn");
    assert_contains(CLI(0, "debts", "list", PLAYER), "Nothing is owed");
}

static void a_dry_run_changes_nothing(void)
{
    size_t before, after;
    cluster_audit(cluster, "crates", &before);
    assert_contains(CLI(0, "crate", "give", "vote", "2", "+Bob", "--dry-run"), "would have 5");
    CLI(0, "crate", "give", "vote", "2", "+Bob", PLAYER, "--dry-run");
    CLI(0, "crate", "give", "vote", "2", "Stranger", "--dry-run");
    CLI(0, "crate", "pause", "vote", "--dry-run");
    CLI(1, "crate", "remove", "vote", "9", "+Bob", "--dry-run");
    assert_null(strstr(CLI(0, "crate", "open", "vote", "+Bob", "--dry-run"), "Won"));
    CLI(0, "crate", "open", "vote", "+Bob", "--reason", "a test", "--request-id", "open-1");
    cluster_audit(cluster, "crates", &after);
    assert_int_equal(after, before + 1);
    assert_contains(CLI(0, "trace", "open-1"), "a test");
    assert_contains(CLI(0, "grants", "list"), "No grant waits");
    assert_contains(text_at(CLI_JSON(2, "crate", "give", "vote", "1", "all"), "error"),
                    "selectors");
}

static void names_that_differ_in_case_are_two_players(void)
{
    const char *small = cluster_player(cluster, 5), *big = cluster_player(cluster, 6);
    join(big, "Steve");
    join(small, "steve");
    CLI(0, "coins", "give", "7", "Steve");
    assert_contains(CLI_ERROR("coins", "give", "7", "STEVE"), "AMBIGUOUS_NAME");
    CLI(0, "player", "erase", "steve", "--reason", "asked");
    EVENTUALLY(is_called(big, "steve"));
    assert_int_equal(coins(big), 7);
}

static void imports_add_up_or_are_refused(void)
{
    const char *voter = cluster_player(cluster, 7);
    const char *first = file_with(cluster, "survival.csv",
                                  HEADINGS PLAYER ",coins,,1234.56\n"
                                                  "Some_Voter,keys,vote,2\n"
                                                  "Newcomer,keys,vote,5\n");
    json_t *report = CLI_JSON(0, "import", "players", first, "--request-id", "move-1");
    assert_string_equal(text_at(report, "rounded_away.coins"), "0.56");
    assert_int_equal(number_at(report, "rows_waiting"), 1);
    assert_contains(CLI(0, "trace", "move-1"), "import");
    join(voter, "Some_Voter");
    join(PLAYER, "Veteran");
    report = CLI_JSON(0, "import", "players", first);
    assert_int_equal(number_at(report, "rows_changed") + number_at(report, "rows_waiting"), 0);
    assert_int_equal(keys(voter), 2);

    const char *second = file_with(cluster, "skyblock.csv", HEADINGS PLAYER ",keys,vote,1\n");
    assert_contains(CLI_ERROR("import", "players", second), "--source");
    assert_contains(CLI_ERROR("import", "players", second, "--correct", "--request-id", "move-1"),
                    "bad row");
    CLI(0, "import", "players", second, "--source", "skyblock");
    assert_int_equal(keys(PLAYER), 6);

    const char *exported = path_in(cluster, "exported.csv");
    CLI(0, "export", "players", exported);
    CLI(0, "coins", "give", "6", PLAYER);
    assert_true(json_is_true(json_at(CLI_JSON(0, "import", "players", exported), "own_export")));
    assert_int_equal(coins(PLAYER), 1240);

    CLI(0, "player", "erase", "Veteran", "--reason", "asked");
    assert_null(strstr(CLI(0, "player", "export", PLAYER), "name:"));
    give_four_lines(PLAYER);
    CLI(0, "import", "players", first);
    assert_int_equal(keys(PLAYER) + coins(PLAYER), 0);
}

static void many_bad_rows_are_counted_and_the_first_are_named(void)
{
    const char *path = path_in(cluster, "bad.csv");
    FILE *file = fopen(path, "w");
    require(file != NULL);
    fputs(HEADINGS, file);
    for (int i = 0; i < 20000; i++)
        fprintf(file, "Player%d,%s,1\n", i, i % 2 == 0 ? "keys,voet" : "gems,");
    require(fclose(file) == 0);
    struct run run = RUN(cluster, "lootworks", "import", "players", path, "--json");
    assert_int_equal(number_at(cluster_json(cluster, run_expect(run, 1)), "bad_rows"), 20000);
    assert_contains(run.err, "bad.csv:101:");
    assert_null(strstr(run.err, "bad.csv:102:"));
}

TEST(a_shop_and_its_staff_never_pay_twice)
{
    cluster = cluster_open("orders");
    cluster_file(cluster, "crates/vote.yml", TWO_REWARDS);
    cluster_file(cluster, "crates/relic.yml", TWO_REWARDS);
    START(cluster, "mailbox", "crates", "enchant", "fragments", "workshop", "boss", "skills");
    an_order_pays_once_and_is_revoked_whole();
    a_dry_run_changes_nothing();
    names_that_differ_in_case_are_two_players();
    imports_add_up_or_are_refused();
    many_bad_rows_are_counted_and_the_first_are_named();
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shop_and_its_staff_never_pay_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
