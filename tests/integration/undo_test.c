/* Staff undo their mistakes and compensate players, through the CLI. */
#include "proto/mailbox.h"
#include "tests/integration/load.h"
#include "tests/integration/verbs.h"

#define THIRD "00000000-0000-4000-8000-00000000abcd"
#define HEADINGS "player,ledger,id,value\n"
#define UNDO(id, ...) CLI_JSON(0, "undo", id, "--reason", "mistake", ##__VA_ARGS__)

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

static int64_t level(const char *player)
{
    const SkillProgress *progress = REPLY(
        CALL(cluster, LW_NEW(&cluster->arena, GetSkillProgress), .subject = player), SkillProgress);
    for (size_t i = 0; i < progress->n_skills; i++)
        if (lw_text_equal(progress->skills[i]->skill, "VeinMiner"))
            return progress->skills[i]->level;
    return 0;
}

static void a_give_a_take_and_a_set_are_each_undone_once(void)
{
    CLI(0, "coins", "give", "500", PLAYER, "--request-id", "give");
    CLI(0, "coins", "take", "200", PLAYER, "--request-id", "take", "--reason", "debt");
    CLI(0, "coins", "set", "1000", PLAYER, "--request-id", "set");
    CLI(0, "coins", "give", "7", PLAYER);

    assert_int_equal(number_at(UNDO("set", "--dry-run"), "parts.0.changes.0.delta"), -700);
    assert_int_equal(coins(PLAYER), 1007);
    UNDO("set");
    assert_int_equal(coins(PLAYER), 307);
    assert_true(json_is_true(json_at(UNDO("set"), "parts.0.done_before")));

    /* The player holds less than the gift, so the rest is a debt, which undoing the take repays. */
    assert_int_equal(number_at(UNDO("give"), "parts.0.changes.0.debt"), 193);
    CLI(0, "revoke", "give", "--reason", "again");
    UNDO("take");
    assert_int_equal(coins(PLAYER), 7);
    assert_contains(CLI(0, "debts", "list"), "Nothing is owed");
    assert_contains(CLI_ERROR("undo", "never", "--reason", "typo"), "no applied give, take, set");
}

static void a_level_goes_back_and_a_pending_item_is_withdrawn(void)
{
    CLI(0, "skills", "set", "VeinMiner", "3", PLAYER, "--request-id", "up");
    CLI(0, "skills", "set", "VeinMiner", "1", PLAYER, "--request-id", "down");
    UNDO("down");
    assert_int_equal(level(PLAYER), 3);
    UNDO("up");
    assert_int_equal(level(PLAYER), 0);

    CLI(0, "item", "give", "unbind_scroll", "1", PLAYER, "--request-id", "item");
    EVENTUALLY(json_array_size(json_at(CLI_JSON(0, "mailbox", "list", PLAYER), "deliveries")) == 1);
    assert_true(json_is_true(json_at(UNDO("item"), "parts.0.taken_back")));
}

static void an_import_is_undone_and_can_come_again(void)
{
    const char *file =
        file_with(cluster, "old.csv",
                  HEADINGS PLAYER ",coins,,100\n" OTHER_PLAYER ",keys,vote,4\nStranger,coins,,9\n");
    for (int round = 0; round < 2; round++) {
        const char *id = text_at(CLI_JSON(0, "import", "players", file), "request_id");
        assert_int_equal(coins(PLAYER), 107);
        assert_int_equal(keys(OTHER_PLAYER), 4);
        UNDO(id);
        UNDO(id);
        assert_int_equal(coins(PLAYER), 7);
        assert_int_equal(keys(OTHER_PLAYER), 0);
        assert_contains(CLI(0, "grants", "list"), "No grant waits");
    }

    /* A correction that could take back only 30 of 90 is undone to the first file's state. */
    const char *first = file_with(cluster, "first.csv", HEADINGS THIRD ",coins,,100\n");
    CLI(0, "import", "players", first, "--source", "old");
    CLI(0, "coins", "take", "70", THIRD);
    CLI(0, "import", "players", file_with(cluster, "fix.csv", HEADINGS THIRD ",coins,,10\n"),
        "--source", "old", "--request-id", "fix");
    UNDO("fix");
    CLI(0, "import", "players", first, "--source", "old");
    assert_int_equal(coins(THIRD), 30);
}

static void coins_go_to_several_players_and_are_ranked(void)
{
    assert_contains(CLI_ERROR("coins", "give", "5", PLAYER, "Nobody"), "Nobody");
    CLI(0, "coins", "give", "50", PLAYER, "--request-id", "party");
    json_t *given =
        CLI_JSON(0, "coins", "give", "50", PLAYER, OTHER_PLAYER, PLAYER, "--request-id", "party");
    assert_int_equal(number_at(given, "players"), 2);
    assert_int_equal(number_at(given, "paid_before"), 1);

    json_t *top = CLI_JSON(0, "coins", "top", "2");
    assert_int_equal(json_array_size(json_at(top, "entries")), 2);
    assert_string_equal(text_at(top, "entries.0.player"), PLAYER);
    assert_int_equal(number_at(top, "entries.0.coins"), 57);
    assert_int_equal(number_at(top, "entries.1.coins"), 50);
    assert_string_equal(text_at(CLI_JSON(0, "coins", "top", "1"), "entries.0.player"), PLAYER);
    UNDO("party");
    assert_int_equal(coins(PLAYER) + coins(OTHER_PLAYER), 7);

    /* Two senders used one id, so it is no single action. */
    CLI(0, "coins", "give", "1", PLAYER, "--request-id", "shared", "--actor", "one");
    CLI(0, "coins", "give", "1", THIRD, "--request-id", "shared", "--actor", "two");
    assert_contains(CLI_ERROR("undo", "shared", "--reason", "x"), "--player or --all");
    UNDO("shared", "--all");
}

static void a_season_is_undone_on_top_of_what_was_earned_since(void)
{
    CLI(0, "crate", "give", "vote", "5", PLAYER);
    CLI(0, "crate", "remove", "vote", "2", PLAYER, "--request-id", "fine");
    CLI(0, "season", "start", "spring", "--reset", "coins", "--reset", "keys", "--reason", "wipe");
    CLI(0, "coins", "give", "10", PLAYER);
    assert_string_equal(text_at(UNDO("fine"), "parts.0.changes.0.reset_by"), "spring");
    assert_int_equal(keys(PLAYER), 0);

    CLI(0, "season", "start", "summer", "--reset", "coins", "--reason", "wipe");
    assert_contains(CLI_ERROR("season", "undo", "spring", "--reason", "early"), "Undo that first");
    assert_int_equal(keys(PLAYER), 0);
    CLI(0, "season", "undo", "summer", "--reason", "early");
    CLI(0, "player", "erase", THIRD, "--reason", "request");

    json_t *preview = CLI_JSON(0, "season", "undo", "spring", "--reason", "early", "--dry-run");
    assert_int_equal(number_at(preview, "players"), 2);
    assert_int_equal(coins(PLAYER), 10);
    for (int round = 0; round < 2; round++)
        CLI(0, "season", "undo", "spring", "--reason", "early");
    assert_int_equal(coins(PLAYER), 17);
    assert_int_equal(keys(PLAYER), 3);
    assert_int_equal(coins(THIRD), 0);
    assert_contains(CLI(0, "season", "list"), "undone");
    UNDO("fine");
    assert_int_equal(keys(PLAYER), 5);
}

#define COMPENSATE(status, ...)                                                          \
    CLI_JSON(status, "compensate", "--crate", "vote", "--from", "1h", "--reason", "lag", \
             "--request-id", "sorry", __VA_ARGS__)

static void those_who_opened_a_crate_are_compensated_as_one(void)
{
    CLI(0, "crate", "give", "vote", "1", OTHER_PLAYER, THIRD);
    CLI(0, "crate", "open", "vote", PLAYER, "--count", "2");
    CLI(0, "crate", "open", "vote", OTHER_PLAYER);

    assert_contains(text_at(COMPENSATE(1, "--give", "coins=5", "--give", "keys:nosuch=1"), "error"),
                    "nobody got anything");
    COMPENSATE(2, "--give", "coins");
    COMPENSATE(2, "--give", "{\"command\": \"op {player}\"}");
    assert_int_equal(number_at(COMPENSATE(0, "--give", "keys:vote=1", "--dry-run"), "players"), 2);
    assert_int_equal(keys(OTHER_PLAYER) + coins(OTHER_PLAYER), 0);
    for (int round = 0; round < 2; round++)
        assert_int_equal(
            number_at(COMPENSATE(0, "--give", "keys:vote=1", "--give", "coins=5"), "paid_before"),
            2 * round);
    assert_int_equal(keys(PLAYER), 4);
    assert_int_equal(keys(OTHER_PLAYER), 1);
    assert_int_equal(coins(OTHER_PLAYER), 5);
    assert_int_equal(keys(THIRD), 1);

    CLI(0, "revoke", "sorry", "--reason", "too generous");
    assert_true(json_is_true(json_at(UNDO("sorry"), "parts.0.done_before")));
    assert_int_equal(keys(PLAYER), 3);
    assert_int_equal(keys(OTHER_PLAYER) + coins(OTHER_PLAYER), 0);
}

static void staff_undo_and_compensate(void **state)
{
    (void)state;
    cluster = cluster_open("undo");
    cluster_file(cluster, "crates/vote.yml",
                 "rewardSlots: 10-16\nrewards: [{id: a, item: BREAD}]\n");
    START(cluster, "mailbox", "crates", "enchant", "workshop", "skills");
    a_give_a_take_and_a_set_are_each_undone_once();
    a_level_goes_back_and_a_pending_item_is_withdrawn();
    an_import_is_undone_and_can_come_again();
    coins_go_to_several_players_and_are_ranked();
    a_season_is_undone_on_top_of_what_was_earned_since();
    those_who_opened_a_crate_are_compensated_as_one();
    assert_true(cluster_verify(cluster) > 0);
    cluster_close(cluster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staff_undo_and_compensate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
