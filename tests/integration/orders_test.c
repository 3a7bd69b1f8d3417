/* A shop and its staff, through the CLI: orders by every route, debts, dry runs and imports. */
#include "base/json.h"
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

#define TWO_REWARDS "rewardSlots: 10-16\nrewards: [{id: a, item: BREAD}, {id: b, item: CAKE}]\n"
#define VETERAN "00000000-0000-4000-8000-00000000abcd"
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

static void another_file_under_the_same_name_is_no_correction(void)
{
    const char *player = cluster_player(cluster, 8), *path = path_in(cluster, "players.csv");
    /* Keys and coins in the file, the exit code, and the keys afterwards. */
    const int files[][4] = {{5, 100, 0, 5}, {2, 40, 1, 5}, {4, 100, 0, 4}};
    for (size_t i = 0; i < LW_COUNT(files); i++) {
        file_with(cluster, "players.csv",
                  lw_text_format(&cluster->arena, HEADINGS "%s,keys,vote,%d\n%s,coins,,%d\n",
                                 player, files[i][0], player, files[i][1]));
        CLI(files[i][2], "import", "players", path);
        assert_int_equal(keys(player), files[i][3]);
    }
    assert_contains(CLI_ERROR("revoke", "move-1", "--reason", "wrong"), "is an import's");
}

static void a_grant_that_could_never_be_paid_does_not_wait(void)
{
    assert_contains(CLI_ERROR("crate", "give", "voet", "1", "Stranger"), "UNKNOWN_CRATE");
    assert_contains(CLI_ERROR("item", "give", "no_such", "1", "Stranger"), "UNKNOWN_ITEM");
    assert_contains(CLI(0, "grants", "list"), "No grant waits");
}

static void a_revoked_order_that_waited_pays_by_no_route(void)
{
    const char *player = cluster_player(cluster, 9);
    give_four_lines("Latecomer");
    CLI(0, "revoke", "o1", "--player", "Latecomer", "--reason", "chargeback");
    join(player, "Latecomer");
    EVENTUALLY(strstr(CLI(0, "coins", "give", "500", player, "--request-id", "o1", "--dry-run"),
                      "revoked") != NULL);
    CLI(0, "coins", "give", "500", player, "--request-id", "o1");
    assert_int_equal(coins(player), 0);
}

/* As release 0.1.0 logged them: a grant by UUID, one that waited for a name, and one to many. */
static void the_orders_of_the_last_release_are_remembered(void)
{
    static const char *const events[] = {
        "{'worker':'crates','subject':'" VETERAN "','command':'give_keys','requestId':'direct'}",
        "{'worker':'crates','subject':'" VETERAN "','command':'give_keys','requestId':'mailbox:1',"
        "'origin':'mailbox'}",
        "{'worker':'mailbox','subject':'name:old','command':'record_name','origin':'mailbox',"
        "'facts':[{'name':'grant','value':'waited'}],'sent':[{'requestId':'mailbox:1'}]}",
        "{'worker':'crates','subject':'cli','command':'give_keys_to_many','requestId':'many',"
        "'sent':[{'requestId':'crates:1'}]}",
        "{'worker':'crates','subject':'" VETERAN "','command':'give_keys','requestId':'crates:1',"
        "'origin':'crates'}",
        "{'worker':'crates','subject':'" VETERAN "','command':'give_keys','requestId':'refused',"
        "'refusal':{'code':'UNKNOWN_CRATE'}}",
    };
    char *log = LW_BORROW("");
    for (size_t i = 0; i < LW_COUNT(events); i++)
        log = lw_text_format(&cluster->arena, "%s%s\n", log, events[i]);
    for (char *quote = log; (quote = strchr(quote, '\'')) != NULL;)
        *quote = '"';
    const char *path = file_with(cluster, "old.jsonl", log);
    assert_int_equal(number_at(CLI_JSON(0, "orders", "remember", "--file", path), "receipts"), 3);
    CLI(0, "orders", "remember");
    static const char *const orders[] = {"direct", "waited", "many", "refused"};
    for (size_t i = 0; i < LW_COUNT(orders); i++)
        CLI(0, "crate", "give", "vote", "1", VETERAN, "--request-id", orders[i]);
    assert_int_equal(keys(VETERAN), 1);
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

static void a_fine_asks_for_its_receipt_to_be_kept(void)
{
    const char *player = cluster_player(cluster, 9000);
    CLI(0, "coins", "give", "5", player);
    CLI(0, "coins", "take", "1", player, "--reason", "test", "--request-id", "fine-1");
    size_t count, keeping = 0;
    CommandEnvelope **commands = cluster_commands(cluster, "enchant", &count);
    for (size_t i = 0; i < count; i++)
        keeping += commands[i]->header != NULL && commands[i]->header->keep_receipt &&
                   lw_text_equal(commands[i]->header->request_id, "fine-1");
    assert_int_equal(keeping, 1);
}

TEST(a_shop_and_its_staff_never_pay_twice)
{
    cluster = cluster_open("orders");
    cluster_file(cluster, "crates/vote.yml", TWO_REWARDS);
    cluster_file(cluster, "crates/relic.yml", TWO_REWARDS);
    START(cluster, "mailbox", "crates", "enchant", "fragments", "workshop", "boss", "skills");
    an_order_pays_once_and_is_revoked_whole();
    a_dry_run_changes_nothing();
    a_grant_that_could_never_be_paid_does_not_wait();
    a_revoked_order_that_waited_pays_by_no_route();
    the_orders_of_the_last_release_are_remembered();
    names_that_differ_in_case_are_two_players();
    imports_add_up_or_are_refused();
    another_file_under_the_same_name_is_no_correction();
    many_bad_rows_are_counted_and_the_first_are_named();
    a_fine_asks_for_its_receipt_to_be_kept();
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
