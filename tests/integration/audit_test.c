/* What a support desk and an analyst do with the log of a network that has been played on. */
#include "base/json.h"
#include "game/goods.h"
#include "proto/mailbox.h"
#include "proto/workshop.h"
#include "tests/integration/harness/harness.h"

#define WORKERS "mailbox", "enchant", "workshop", "crates", "boss", "fragments", "skills"

static struct cluster *cluster;

static const char *shell(const char *script)
{
    return run_expect(
        SHELL(cluster, lw_text_format(&cluster->arena, "F='%s'; %s", cluster->folder, script)), 0);
}

static void scrap_the_sword(const char *player, const char *request_id)
{
    Item *sword = lw_item_new(&cluster->arena, "DIAMOND_SWORD", 1);
    sword->elite = true;
    sword->level = 10;
    sword->serial = LW_BORROW("the-sword");
    Stake *stake = LW_NEW(&cluster->arena, Stake);
    LW_APPEND(&cluster->arena, stake->items, stake->n_items, sword);
    assert_applied(CALL(cluster, LW_NEW(&cluster->arena, ScrapItems), .subject = player,
                        .stake = stake, .request_id = request_id));
}

/* The simulation settles everything, so a delivery and a case are left open besides. */
static int play(void **state)
{
    (void)state;
    cluster = cluster_open("audit");
    START(cluster, WORKERS);
    shell("lootworks simulate --servers 2 --players 40 --actions 25 --pause-ms 20 --seed 1");
    Deposit *deposit = LW_NEW(&cluster->arena, Deposit);
    LW_APPEND(&cluster->arena, deposit->goods, deposit->n_goods, lw_good_xp(&cluster->arena, 5));
    assert_applied(CALL(cluster, deposit, .request_id = "a-gift"));
    assert_applied(
        CALL(cluster, LW_NEW(&cluster->arena, OpenCase), .subject = "a-subject-with-a-case"));
    scrap_the_sword(PLAYER, "scrap-1");
    EVENTUALLY(strstr(shell("lootworks verify --json"), "\"commands_on_their_way\":0") != NULL);

    /* Bosses respawn by themselves, and the tests compare several readings of one log. */
    for (size_t i = 0; i < cluster->child_count; i++)
        if (cluster->children[i]->is_worker)
            child_stop(cluster->children[i]);
    shell("lootworks audit export --out $F/audit.jsonl; lootworks audit export --out $F/audit.csv");
    return 0;
}

static int close_cluster(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

TEST(an_export_verifies_as_the_topics_do)
{
    const char *live = shell("lootworks verify --json");
    assert_contains(live, "\"violations\":[]");
    assert_string_equal(shell("lootworks verify --json --file $F/audit.jsonl"), live);
    assert_string_equal(shell("lootworks verify --json --file $F/audit.csv"), live);
    assert_contains(shell("lootworks verify --no-secret"), "there is no dice secret");
}

TEST(the_manuals_queries_and_the_python_example_give_the_right_answers)
{
    shell("for worker in enchant workshop crates boss fragments skills mailbox; do"
          "    lootworks tail $worker audit --all --no-follow; done >$F/events.jsonl\n"
          "lootworks verify --json >$F/verify.json\n"
          "tests/python docs/examples/coin_flow.py $LOOTWORKS_BROKERS $LOOTWORKS_PREFIX "
          "    >$F/coins.txt\n"
          "tests/python tests/integration/audit_queries.py docs/audit.md $F");
}

static const char *first_row(const char *condition, const char *column)
{
    const char *script = lw_text_format(
        &cluster->arena, "jq -nj 'first(inputs | select(%s)).%s // empty' $F/audit.jsonl",
        condition, column);
    const char *value = shell(script);
    assert_string_not_equal(value, "");
    return value;
}

/* It runs the verb on the topics and on the export, which must agree. */
static const char *from_both(const char *verb, const char *argument)
{
    const char *line = lw_text_format(&cluster->arena, "lootworks %s '%s'", verb, argument);
    const char *live = shell(line);
    assert_string_equal(shell(lw_text_format(&cluster->arena, "%s --file $F/audit.csv", line)),
                        live);
    return live;
}

TEST(a_trace_goes_from_a_request_to_the_confirmed_delivery_and_back)
{
    const char *request =
        first_row(".command == \"attempt_enchant\" and .outcome == \"success\"", "request_id");
    assert_contains(from_both("trace", request), "was given and confirmed by server");

    const char *reveal =
        first_row(".command == \"reveal_opening\" and .refusal == null", "request_id");
    assert_contains(from_both("trace", reveal), "crates reserve_opening");

    const char *loot = first_row(".origin == \"boss\" and .step == \"deposited\"", "delivery_id");
    assert_contains(from_both("trace", loot), "  boss ");
    assert_contains(from_both("trace", "a-gift"), "waits for the player to join");
    assert_contains(from_both("trace", "the-sword"), "Item the-sword was consumed by workshop");
}

TEST(a_history_is_found_by_name_with_no_worker_running)
{
    const char *name = first_row(".command == \"record_name\"", "subject") + strlen("name:");
    assert_contains(from_both("player history", name), "mailbox claim_player");
}

TEST(the_report_finds_what_each_worker_records)
{
    const char *page = shell("lootworks report --from 1h --out $F/r.html >&2; cat $F/r.html");
    static const char *const parts[] = {
        "<h3>coins</h3>", "<h3>keys/", "<h3>fragments</h3>", "<h3>enchant: enchant</h3>",
        "<th>Boss",       "<th>Group", "<th>Skill",          "1 open case ",
    };
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        assert_contains(page, parts[i]);
    assert_null(strstr(page, "Fair dice would not"));
}

TEST(a_copied_item_shows_when_another_player_stakes_it)
{
    cluster_start(cluster, "workshop");
    scrap_the_sword(OTHER_PLAYER, "scrap-2");
    const char *out = run_expect(RUN(cluster, "lootworks", "verify", "--no-secret"), 1);
    assert_contains(out, "1 violation:\n  [duplicate_item] workshop, " OTHER_PLAYER);
}

TEST(an_erasure_reaches_the_index_on_disk)
{
    START(cluster, WORKERS);
    const char *name = first_row(".command == \"record_name\"", "subject") + strlen("name:");
    const char *script = "lootworks audit search $NAME --json | jq -rj '.hits[0].player' >$F/uuid\n"
                         "grep -rqF -f $F/uuid $LOOTWORKS_AUDIT_INDEX\n"
                         "lootworks player erase $NAME --reason asked\n"
                         "if grep -rliF -f $F/uuid $LOOTWORKS_AUDIT_INDEX; then exit 1; fi\n"
                         "if grep -rliP \"\\b$NAME\\b\" $LOOTWORKS_AUDIT_INDEX; then exit 1; fi\n"
                         "lootworks audit search $(<$F/uuid)";
    assert_contains(shell(lw_text_format(&cluster->arena, "NAME='%s'; %s", name, script)),
                    "has no player");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_export_verifies_as_the_topics_do),
        cmocka_unit_test(the_manuals_queries_and_the_python_example_give_the_right_answers),
        cmocka_unit_test(a_trace_goes_from_a_request_to_the_confirmed_delivery_and_back),
        cmocka_unit_test(a_history_is_found_by_name_with_no_worker_running),
        cmocka_unit_test(the_report_finds_what_each_worker_records),
        cmocka_unit_test(a_copied_item_shows_when_another_player_stakes_it),
        cmocka_unit_test(an_erasure_reaches_the_index_on_disk),
    };
    return cmocka_run_group_tests(tests, play, close_cluster);
}
