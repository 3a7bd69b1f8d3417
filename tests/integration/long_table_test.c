/* Every reader of the audit log finds the table of odds that an opening only names. */
#include "proto/crates.h"
#include "tests/integration/verbs.h"

enum {
    REWARDS = 200,
    /* With four partitions of state and three of audit, these reach every pair of the two. */
    PLAYERS = 60,
};

static struct cluster *cluster;

static const char *shell(const char *script)
{
    const char *whole = lw_text_format(&cluster->arena, "cd '%s'; LAST=%s; %s", cluster->folder,
                                       cluster_player(cluster, PLAYERS), script);
    return run_expect(SHELL(cluster, whole), 0);
}

static void everybody_opens(void)
{
    ReserveOpening *reserve = LW_NEW(&cluster->arena, ReserveOpening);
    reserve->crate = LW_BORROW("big");
    reserve->reveal_now = true;
    struct ticket tickets[PLAYERS];
    for (size_t i = 0; i < PLAYERS; i++)
        tickets[i] = POST(cluster, reserve, .subject = cluster_player(cluster, i + 1));
    for (size_t i = 0; i < PLAYERS; i++)
        assert_applied(cluster_answer(cluster, tickets[i]));
}

static int open_cluster(void **state)
{
    (void)state;
    cluster = cluster_open("long-table");
    const char *text = "keysPerOpening: 0\nopeningLimit: 100\nrewardSlots: 10-16\nrewards:\n";
    for (int i = 0; i < REWARDS; i++)
        text = lw_text_format(&cluster->arena, "%s- {id: r%d, item: BREAD}\n", text, i);
    cluster_file(cluster, "crates/big.yml", text);
    cluster_start(cluster, "crates");
    everybody_opens();
    everybody_opens();
    return 0;
}

static int close_cluster(void **state)
{
    (void)state;
    cluster_close(cluster);
    return 0;
}

TEST(the_first_opening_in_each_audit_partition_has_the_table)
{
    bool has_table[CLUSTER_AUDIT_PARTITIONS] = {false};
    size_t count, copies = 0;
    AuditEvent **events = cluster_audit(cluster, "crates", &count);
    for (size_t i = 0; i < count; i++) {
        if (events[i]->n_rolls == 0)
            continue;
        int32_t at =
            lw_topic_partition(lw_text_bytes(events[i]->subject), CLUSTER_AUDIT_PARTITIONS);
        bool has_copy = events[i]->rolls[0]->table_draw->table != NULL;
        copies += has_copy;
        has_table[at] |= has_copy;
        assert_true(has_table[at]);
    }
    assert_true(copies >= CLUSTER_PARTITIONS * CLUSTER_AUDIT_PARTITIONS);
}

TEST(verify_and_the_report_see_the_odds_of_every_opening)
{
    assert_null(strstr(CLI(0, "verify"), "table of odds"));
    json_t *report = CLI_JSON(0, "report", "--out", path_in(cluster, "report.html"));
    assert_int_equal(number_at(report, "odds.0.throws"), 2 * PLAYERS);
    assert_int_equal(json_array_size(json_at(report, "odds.0.outcomes")), REWARDS);
}

TEST(a_players_export_has_the_table_from_the_index_or_from_a_scan)
{
    const char *const sources[] = {"", "export LOOTWORKS_AUDIT_INDEX=off;"};
    shell("lootworks explain crate big --json >odds.json");
    for (size_t i = 0; i < LW_COUNT(sources); i++) {
        const char *checked = shell(
            lw_text_format(&cluster->arena,
                           "%s lootworks audit export --player $LAST --worker crates >mine.jsonl; "
                           "lootworks verify --rolls --file mine.jsonl --odds odds.json --json",
                           sources[i]));
        json_t *result = cluster_json(cluster, checked);
        assert_int_equal(number_at(result, "draws_at_published_odds"), 2);
        assert_int_equal(text_at(result, "roll_list.1.outcome")[0], 'r');
    }
}

TEST(a_resumed_export_counts_every_throw_of_every_outcome_in_few_rows)
{
    const char *export = "lootworks audit export --entry odds --out odds.jsonl --resume";
    shell(export);
    everybody_opens();
    shell(export);
    json_t *sums = cluster_json(
        cluster, shell("jq -s '{rows: length, hits: map(.hits) | add, throws: "
                       "group_by(.label) | map(map(.throws) | add) | unique}' odds.jsonl"));
    assert_int_equal(number_at(sums, "hits"), 3 * PLAYERS);
    assert_int_equal(json_array_size(json_at(sums, "throws")), 1);
    assert_int_equal(number_at(sums, "throws.0"), 3 * PLAYERS);
    assert_true(number_at(sums, "rows") <= 3 * PLAYERS + 2 * REWARDS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_opening_in_each_audit_partition_has_the_table),
        cmocka_unit_test(verify_and_the_report_see_the_odds_of_every_opening),
        cmocka_unit_test(a_players_export_has_the_table_from_the_index_or_from_a_scan),
        cmocka_unit_test(a_resumed_export_counts_every_throw_of_every_outcome_in_few_rows),
    };
    return cmocka_run_group_tests(tests, open_cluster, close_cluster);
}
