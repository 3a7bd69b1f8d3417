/* A rebuild that is interrupted, and what a partition answers before its index is complete. */
#include "proto/admin.h"
#include "proto/fragments.h"
#include "tests/sim/scene.h"
#include "workers/fragments/fragments.h"

enum {
    MINERS = 150
};

struct mine {
    struct scene scene;
    struct lab_worker *fragments;
};

static void post(struct mine *mine, const char *subject, const void *body)
{
    struct lab *lab = mine->scene.lab;
    Header *header = LW_NEW(&lab->arena, Header);
    header->subject = LW_BORROW(subject);
    header->request_id = lw_text_format(&lab->arena, "request-%u", ++mine->scene.requests);
    header->issued_at_ms = lab->now_ms;
    header->server_id = header->reply_to = LW_BORROW("a");
    lab_kafka_send(lab, mine->fragments, subject,
                   lw_command_pack(&lab->arena, fragments_worker.contract, header, NULL, body));
}

static void set_balance(struct mine *mine, size_t miner, int64_t thousandths)
{
    SetFragments *set = LW_NEW(&mine->scene.lab->arena, SetFragments);
    set->thousandths = thousandths;
    post(mine, scene_player(&mine->scene, miner), set);
}

static const struct lw_stats *stats_of(const struct mine *mine)
{
    return lw_runtime_stats(mine->fragments->nodes[0].runtime);
}

/* Each miner has a balance. Redis is then emptied, and the worker starts again with tiny steps. */
static struct mine mine_to_rebuild(void)
{
    struct mine mine = {.scene = scene_open(1)};
    struct lab *lab = mine.scene.lab;
    mine.fragments = lab_add(lab, &fragments_worker, NULL);
    for (size_t i = 0; i < MINERS; i++)
        set_balance(&mine, i, 1 + (int64_t)i);
    scene_settle(&mine.scene);
    lab_node_stop(&mine.fragments->nodes[0]);
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        lab_log_compact(&mine.fragments->logs[LW_TOPIC_STATE][i], &lab->arena, 0);
        lab_copy_clear(&mine.fragments->copies[i]);
    }
    lab->batch_size = 1;
    lab_node_start(&mine.fragments->nodes[0]);
    return mine;
}

static void run_until_rows(struct mine *mine, uint64_t rows)
{
    while (stats_of(mine)->restored_rows < rows)
        lab_round(mine->scene.lab);
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        assert_false(mine->fragments->copies[i].mark.whole);
}

static bool is_indexed(const struct mine *mine)
{
    bool indexed = true;
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        indexed &=
            mine->fragments->copies[i].mark.whole && !mine->fragments->copies[i].mark.heads_pending;
    return indexed;
}

static void run_until_serving(struct mine *mine)
{
    while (stats_of(mine)->not_ready != NULL)
        lab_round(mine->scene.lab);
    assert_false(is_indexed(mine));
}

TEST(a_rebuild_goes_on_from_its_mark_after_a_rebalance)
{
    struct mine mine = mine_to_rebuild();
    run_until_rows(&mine, MINERS / 2);
    struct lab_node *second = &mine.fragments->nodes[1];
    lab_node_start(second);
    scene_settle(&mine.scene);
    const struct lw_stats *theirs = lw_runtime_stats(second->runtime);
    assert_true(theirs->restored_rows > 0);
    assert_int_equal(stats_of(&mine)->rebuilds + theirs->rebuilds, LAB_PARTITIONS);
    /* A head and a receipt for each miner, and the record at each mark twice. */
    assert_in_range(stats_of(&mine)->restored_rows + theirs->restored_rows, 2 * MINERS,
                    2 * MINERS + 3 * LAB_PARTITIONS);
    scene_close(&mine.scene);
}

TEST(a_rebuild_does_not_go_on_in_a_log_with_another_record_at_its_mark)
{
    struct mine mine = mine_to_rebuild();
    run_until_rows(&mine, MINERS);
    lab_node_stop(&mine.fragments->nodes[0]);
    struct lab_log *log = &mine.fragments->logs[LW_TOPIC_STATE][0];
    for (size_t i = 0; i < log->count; i++)
        log->entries[i].record.appended_at_ms += 2;
    lab_node_start(&mine.fragments->nodes[0]);
    scene_settle(&mine.scene);
    assert_int_equal(stats_of(&mine)->rebuilds, 1);
    scene_close(&mine.scene);
}

/* As when the broker's clock jumps ahead, so that it compacts twice while the worker reads. */
TEST(a_row_whose_tombstone_expires_during_a_rebuild_does_not_come_back)
{
    struct scene scene = scene_with_keys();
    scene_reserve(&scene, false);
    for (int i = 0; i < 20; i++)
        scene_give_keys(&scene, 1);
    lab_run(scene.lab, 70000);
    lab_node_stop(&scene.crates->nodes[0]);
    lab_copy_clear(&scene.crates->copies[0]);
    scene.lab->batch_size = 1;
    lab_node_start(&scene.crates->nodes[0]);
    while (scene_stats(&scene)->restored_rows < 20)
        lab_round(scene.lab);
    assert_false(scene.crates->copies[0].mark.whole);
    lab_log_compact(&scene.crates->logs[LW_TOPIC_STATE][0], &scene.lab->arena, INT64_MAX);
    scene_settle(&scene);
    assert_int_equal(scene_stats(&scene)->rebuilds, 2);
    assert_int_equal(scene_open_reservations(&scene), 0);
    scene_close(&scene);
}

/* Counts the leaderboards among the results. One that is not partial must have every miner. */
static void count_tops(const struct mine *mine, size_t *partial, size_t *whole)
{
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        const struct lab_log *log = &mine->fragments->logs[LW_TOPIC_RESULTS][i];
        int64_t offset = 0;
        for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;) {
            const FragmentsTop *top =
                LW_BODY(lw_message_unpack(&mine->scene.lab->arena,
                                          fragments_worker.contract->result, record->value),
                        FragmentsTop);
            if (top == NULL)
                continue;
            assert_true(top->partial || top->n_entries == MINERS);
            *(top->partial ? partial : whole) += 1;
        }
    }
}

TEST(balances_change_while_heads_are_indexed_and_a_leaderboard_is_whole_or_says_not)
{
    struct mine mine = mine_to_rebuild();
    struct lab *lab = mine.scene.lab;
    GetFragmentsTop *get = LW_NEW(&lab->arena, GetFragmentsTop);
    get->limit = 2 * MINERS;
    run_until_serving(&mine);
    for (size_t round = 0; !is_indexed(&mine); round++) {
        set_balance(&mine, lab_random(lab, MINERS), 1000 + (int64_t)round);
        post(&mine, scene_player(&mine.scene, round), get);
        lab_run(lab, 5 * (int64_t)LAB_ROUND_MS);
    }
    post(&mine, "any", get);
    scene_settle(&mine.scene);
    size_t partial = 0;
    size_t whole = 0;
    count_tops(&mine, &partial, &whole);
    assert_true(partial > 0 && whole > 0);
    scene_close(&mine.scene);
}

TEST(a_season_that_starts_before_heads_are_indexed_resets_every_balance)
{
    struct mine mine = mine_to_rebuild();
    struct lab *lab = mine.scene.lab;
    run_until_serving(&mine);
    StartSeason *start = LW_NEW(&lab->arena, StartSeason);
    LedgerPart *part = LW_NEW(&lab->arena, LedgerPart);
    part->ledger = LW_BORROW("fragments");
    start->name = start->reason = LW_BORROW("second");
    LW_APPEND(&lab->arena, start->resets, start->n_resets, part);
    for (int32_t i = 0; i < LAB_PARTITIONS; i++)
        post(&mine, lw_topic_partition_key(&lab->arena, i), start);
    lab_run(lab, 60000);
    scene_settle(&mine.scene);
    for (size_t i = 0; i < MINERS; i++) {
        const char *key = lw_table_key(&lab->arena, scene_player(&mine.scene, i), "");
        const Row *row = LW_UNPACK(
            &lab->arena, Row,
            sorted_get(&mine.fragments->copies[i % LAB_PARTITIONS].rows, lw_text_bytes(key)));
        assert_int_equal(LW_UNPACK(&lab->arena, Head, lw_message_bytes(row->value))->n_balances, 0);
    }
    scene_close(&mine.scene);
}

static const FragmentsTop *first_top(const struct mine *mine)
{
    const FragmentsTop *top = NULL;
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        const struct lab_log *log = &mine->fragments->logs[LW_TOPIC_RESULTS][i];
        int64_t offset = 0;
        for (const struct lw_record *record;
             top == NULL && (record = lab_log_next(log, &offset)) != NULL;)
            top = LW_BODY(lw_message_unpack(&mine->scene.lab->arena,
                                            fragments_worker.contract->result, record->value),
                          FragmentsTop);
    }
    return top;
}

TEST(a_leaderboard_in_a_backlog_shows_the_rows_that_redis_lacks_and_hurries_them)
{
    enum {
        BEFORE = 1000,
        AFTER = 500
    };
    struct mine mine = {.scene = scene_open(1)};
    struct lab *lab = mine.scene.lab;
    lab->cache_bytes = 1 << 24;
    mine.fragments = lab_add(lab, &fragments_worker, NULL);
    set_balance(&mine, 0, 1);
    scene_settle(&mine.scene);
    GetFragmentsTop *get = LW_NEW(&lab->arena, GetFragmentsTop);
    get->limit = 1;
    for (size_t i = 1; i <= BEFORE + AFTER; i++) {
        set_balance(&mine, i * LAB_PARTITIONS, (int64_t)i);
        if (i == BEFORE)
            post(&mine, scene_player(&mine.scene, 0), get);
    }
    while (first_top(&mine) == NULL) {
        assert_true(mine.fragments->copies[0].rows.count < BEFORE);
        lab_node_step(&mine.fragments->nodes[0]);
    }
    assert_int_equal(first_top(&mine)->entries[0]->thousandths, BEFORE);
    assert_true(mine.fragments->copies[0].rows.count >= BEFORE);
    scene_close(&mine.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rebuild_goes_on_from_its_mark_after_a_rebalance),
        cmocka_unit_test(a_rebuild_does_not_go_on_in_a_log_with_another_record_at_its_mark),
        cmocka_unit_test(a_row_whose_tombstone_expires_during_a_rebuild_does_not_come_back),
        cmocka_unit_test(
            balances_change_while_heads_are_indexed_and_a_leaderboard_is_whole_or_says_not),
        cmocka_unit_test(
            a_leaderboard_in_a_backlog_shows_the_rows_that_redis_lacks_and_hurries_them),
        cmocka_unit_test(a_season_that_starts_before_heads_are_indexed_resets_every_balance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
