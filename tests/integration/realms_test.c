/* Two game modes on a real cluster, through the CLI. The tests run in order on one cluster. */
#include "tests/integration/verbs.h"

#define ANN "00000000-0000-4000-8000-00000000000a"
#define BOB "00000000-0000-4000-8000-00000000000b"
#define HEADER "player,ledger,id,value"

static struct cluster *cluster;

static int open_cluster(void **state)
{
    (void)state;
    cluster = cluster_open("realms");
    cluster_file(cluster, "realms.yml", "realms: [survival, skyblock]\nseparate: [fragments]\n");
    START(cluster, "mailbox", "enchant", "fragments", "crates", "skills", "workshop");
    return 0;
}

static const char *fragments_of(const char *player, const char *realm)
{
    return text_at(CLI_JSON(0, "fragments", "show", player, "--realm", realm), "text");
}

static int64_t coins_of(const char *player, const char *realm)
{
    return strtoll(text_at(CLI_JSON(0, "coins", "show", player, "--realm", realm), "coins"), NULL,
                   10);
}

static const char *code_of(json_t *failure)
{
    return text_at(failure, "refusal.code");
}

TEST(a_new_cluster_follows_the_file_with_no_further_step)
{
    CLI(0, "fragments", "give", "10", ANN, "--realm", "survival");
    CLI(0, "fragments", "give", "900", ANN, "--realm", "Skyblock", "--request-id", "order-1");
    CLI(0, "fragments", "give", "5", BOB, "--realm", "skyblock");
    CLI(0, "coins", "give", "70", ANN, "--realm", "skyblock");
    assert_string_equal(fragments_of(ANN, "survival"), "10");
    assert_int_equal(coins_of(ANN, "survival"), 70);
    assert_int_equal(
        json_array_size(json_at(CLI_JSON(0, "fragments", "top", "--realm", "survival"), "entries")),
        1);

    assert_string_equal(text_at(CLI_JSON(0, "fragments", "show", ANN), "realms.skyblock.text"),
                        "900");
    json_t *player = CLI_JSON(0, "player", "show", ANN);
    assert_int_equal(number_at(player, "coins"), 70);
    assert_string_equal(text_at(player, "realms.survival.fragments.text"), "10");
    assert_string_equal(text_at(CLI_JSON(0, "realms", "show"), "separate.0"), "fragments");
}

TEST(a_missing_or_misspelt_realm_changes_nothing)
{
    assert_string_equal(code_of(CLI_JSON(1, "fragments", "give", "1", ANN)), "NO_REALM");
    assert_string_equal(code_of(CLI_JSON(1, "fragments", "give", "1", "Newcomer")), "NO_REALM");
    const char *file = file_with(cluster, "one.csv", HEADER "\n" ANN ",fragments,,1\n");
    CLI(1, "import", "players", file);
    static const char meant[] = "did you mean 'skyblock'";
    assert_contains(CLI_ERROR("fragments", "give", "1", ANN, "--realm", "skyblok"), meant);
    assert_contains(CLI_ERROR("coins", "show", ANN, "--realm", "skyblok"), meant);
    assert_contains(CLI_ERROR("item", "give", "unbind_scroll", "1", ANN, "--realm", "skyblok"),
                    meant);
    assert_contains(CLI_ERROR("import", "players", file, "--realm", "skyblok"), meant);
    assert_contains(RUN(cluster, "lootworks", "export", "players", "--realm", "skyblok").err,
                    meant);
    assert_string_equal(fragments_of(ANN, "skyblock"), "900");
}

TEST(each_realms_file_is_imported_once_and_exported_with_its_realm)
{
    const char *rows = HEADER "\n" BOB ",fragments,,100\nNewcomer,fragments,,7\n";
    const char *first = file_with(cluster, "survival.csv", rows);
    const char *second = file_with(cluster, "skyblock.csv", rows);
    for (int repeat = 0; repeat < 2; repeat++) {
        CLI(0, "import", "players", first, "--realm", "survival");
        CLI(0, "import", "players", second, "--realm", "skyblock");
    }
    assert_string_equal(fragments_of(BOB, "survival"), "100");
    assert_string_equal(fragments_of(BOB, "skyblock"), "105");
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "grants", "list"), "grants")), 2);

    const char *one = CLI(0, "export", "players", "--realm", "survival");
    assert_contains(one, HEADER "\n");
    assert_contains(one, ANN ",fragments,,10\n");
    assert_null(strstr(one, ",900"));
    const char *all = CLI(0, "export", "players");
    assert_contains(all, HEADER ",realm\n");
    assert_contains(all, ANN ",fragments,,900,skyblock\n");
    assert_contains(all, ANN ",coins,,70,\n");
    CLI(0, "import", "players", file_with(cluster, "all.csv", all));
    assert_string_equal(fragments_of(ANN, "skyblock"), "900");

    CLI(0, "import", "players", "--source", "old",
        file_with(cluster, "both.csv",
                  "Realm;Player;Ledger;Id;Value\nSurvival;" BOB ";fragments;;1\nSKYBLOCK;" BOB
                  ";fragments;;2\n"));
    assert_string_equal(fragments_of(BOB, "survival"), "101");
    assert_string_equal(fragments_of(BOB, "skyblock"), "107");
}

TEST(a_revocation_takes_from_the_realm_that_was_paid)
{
    CLI(0, "revoke", "order-1", "--reason", "chargeback");
    assert_string_equal(fragments_of(ANN, "skyblock"), "0");
    assert_string_equal(fragments_of(ANN, "survival"), "10");
}

TEST(a_reload_moves_nothing_and_a_split_says_where_the_balances_go)
{
    cluster_file(cluster, "realms.yml", "realms: [survival, skyblock]\nseparate: [coins]\n");
    json_t *differences =
        json_at(CLI_JSON(0, "reload", "enchant", "fragments"), "realm_differences");
    assert_contains(text_at(differences, "0"), "realms split coins");
    assert_contains(text_at(differences, "1"), "realms merge fragments");
    assert_int_equal(coins_of(ANN, "skyblock"), 70);
    assert_string_equal(fragments_of(BOB, "skyblock"), "107");

    CLI(2, "realms", "split", "coins", "--reason", "modes");
    json_t *move = json_at(CLI_JSON(0, "realms", "split", "coins", "--into", "survival", "--reason",
                                    "modes", "--dry-run"),
                           "moves.0");
    assert_string_equal(text_at(move, "to"), "survival");
    assert_string_equal(text_at(move, "amount"), "70");
    assert_int_equal(coins_of(ANN, "skyblock"), 70);
    CLI(0, "realms", "split", "coins", "--into", "survival", "--reason", "modes");
    assert_int_equal(coins_of(ANN, "skyblock"), 0);
    assert_int_equal(coins_of(ANN, "survival"), 70);

    CLI(0, "realms", "merge", "fragments", "--reason", "one shop");
    assert_string_equal(text_at(CLI_JSON(0, "fragments", "top"), "entries.0.text"), "208");
    assert_int_equal(json_array_size(json_at(CLI_JSON(0, "realms", "show"), "differences")), 0);
}

TEST(a_realms_season_takes_only_what_the_realm_has_for_itself)
{
    CLI(0, "coins", "give", "5", ANN, "--realm", "skyblock");
    assert_string_equal(
        code_of(CLI_JSON(1, "season", "start", "s2", "--realm", "skyblock", "--reset", "coins",
                         "--reset", "fragments", "--reason", "wipe")),
        "SHARED_LEDGER");
    assert_string_equal(
        code_of(CLI_JSON(1, "season", "start", "s2", "--reset", "coins", "--reason", "wipe")),
        "NO_REALM");
    json_t *preview = CLI_JSON(0, "season", "start", "s2", "--realm", "skyblock", "--reason",
                               "wipe", "--dry-run");
    assert_string_equal(text_at(preview, "workers.0.resets.0.amount"), "5");
    assert_int_equal(coins_of(ANN, "skyblock"), 5);
    CLI(0, "season", "start", "s2", "--realm", "skyblock", "--reason", "wipe");
    assert_int_equal(coins_of(ANN, "skyblock"), 0);
    assert_int_equal(coins_of(ANN, "survival"), 70);
    assert_string_equal(fragments_of(ANN, "skyblock"), "10");
}

TEST(a_retired_realm_leaves_its_balances_to_another)
{
    CLI(0, "item", "give", "ember_blade", "1", BOB, "--realm", "survival");
    EVENTUALLY(number_at(CLI_JSON(0, "mailbox", "waiting", "--in", "survival"), "total") == 1);
    CLI(0, "booster", "start", "scrap", "2", "--for", "1h", "--realm", "survival");
    CLI(0, "booster", "start", "coins", "2", "--for", "1h", "--realm", "survival", "--player", ANN);
    cluster_file(cluster, "realms.yml", "realms: [skyblock]\nseparate: [coins]\n");
    CLI(0, "reload", "enchant", "fragments", "crates", "skills", "workshop");
    assert_int_equal(coins_of(ANN, "survival"), 70);
    CLI(0, "realms", "retire", "survival", "--into", "skyblock", "--reason", "closed");
    EVENTUALLY(number_at(CLI_JSON(0, "mailbox", "waiting", "--in", "survival"), "total") == 0);
    json_t *listed = CLI_JSON(0, "booster", "list", "--player", ANN);
    assert_string_equal(text_at(listed, "boosters.0.realm"), "skyblock");
    assert_string_equal(text_at(listed, "boosters.1.realm"), "skyblock");
    assert_int_equal(coins_of(ANN, "skyblock"), 70);
    assert_true(cluster_verify(cluster) > 0);
}

TEST(a_worker_does_not_start_with_a_broken_file)
{
    cluster_file(cluster, "realms.yml", "realms: [skyblock]\nseparate: [coin]\n");
    struct run run = RUN(cluster, "lootworks-enchant");
    assert_int_not_equal(run.status, 0);
    assert_contains(run.err, "did you mean 'coins'");
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_cluster_follows_the_file_with_no_further_step),
        cmocka_unit_test(a_missing_or_misspelt_realm_changes_nothing),
        cmocka_unit_test(each_realms_file_is_imported_once_and_exported_with_its_realm),
        cmocka_unit_test(a_revocation_takes_from_the_realm_that_was_paid),
        cmocka_unit_test(a_reload_moves_nothing_and_a_split_says_where_the_balances_go),
        cmocka_unit_test(a_realms_season_takes_only_what_the_realm_has_for_itself),
        cmocka_unit_test(a_retired_realm_leaves_its_balances_to_another),
        cmocka_unit_test(a_worker_does_not_start_with_a_broken_file),
    };
    return cmocka_run_group_tests(tests, open_cluster, NULL);
}
