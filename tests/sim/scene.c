/* Requests go straight into the command topic. */
#include "tests/sim/scene.h"

#include "files/folder.h"
#include "workers/crates/crates.h"
#include "workers/mailbox/mailbox.h"

enum {
    SETTLE_MAX_MS = 120000
};

struct scene scene_open(uint64_t seed)
{
    struct lab *lab = lab_open(seed);
    const struct lw_folder *folder =
        LW_FOLDER({"crates/plain.yml", "rewardSlots: 10\nrewards: [{id: a, item: BREAD}]\n", 0});
    lab_add(lab, &mailbox_worker, NULL);
    return (struct scene){.lab = lab, .crates = lab_add(lab, &crates_worker, folder)};
}

static void require_no_problem(const struct lab *lab)
{
    if (lab->problem == NULL)
        return;
    lab_print_trace(lab);
    fail_msg("%s", lab->problem);
}

void scene_settle(struct scene *scene)
{
    struct lab *lab = scene->lab;
    int64_t until_ms = lab->now_ms + SETTLE_MAX_MS;
    do
        lab_run(lab, 1000);
    while (!lab_is_quiet(lab) && lab->problem == NULL && lab->now_ms < until_ms);
    if (!lab_is_quiet(lab))
        lab_problem(lab, "the cluster does not settle");
    require_no_problem(lab);
}

void scene_close(struct scene *scene)
{
    scene_settle(scene);
    lab_check_copies(scene->lab);
    lab_check_books(scene->lab);
    lab_check_answers(scene->lab);
    require_no_problem(scene->lab);
    lab_close(scene->lab);
}

const char *scene_player(struct scene *scene, size_t number)
{
    for (size_t i = number * 100;; i++) {
        const char *player =
            lw_text_format(&scene->lab->arena, "00000000-0000-4000-8000-%012zu", i);
        if (lw_topic_partition(lw_text_bytes(player), LAB_PARTITIONS) ==
            (int32_t)(number % LAB_PARTITIONS))
            return player;
    }
}

static void send_for_all(struct scene *scene, const void *body)
{
    struct lab *lab = scene->lab;
    for (size_t i = 0; i < SCENE_PLAYERS; i++) {
        Header *header = LW_NEW(&lab->arena, Header);
        header->subject = LW_BORROW(scene_player(scene, i));
        header->request_id = lw_text_format(&lab->arena, "request-%u", ++scene->requests);
        header->issued_at_ms = lab->now_ms + scene->sender_skew_ms;
        header->called_off = scene->calls_off;
        header->server_id = header->reply_to = LW_BORROW("a");
        lab_kafka_send(lab, scene->crates, header->subject,
                       lw_command_pack(&lab->arena, crates_worker.contract, header, NULL, body));
    }
}

void scene_give_keys(struct scene *scene, int64_t amount)
{
    GiveKeys *give = LW_NEW(&scene->lab->arena, GiveKeys);
    give->crate = LW_BORROW("plain");
    give->amount = amount;
    send_for_all(scene, give);
}

void scene_reserve(struct scene *scene, bool reveal_now)
{
    ReserveOpening *reserve = LW_NEW(&scene->lab->arena, ReserveOpening);
    reserve->crate = LW_BORROW("plain");
    reserve->reveal_now = reveal_now;
    send_for_all(scene, reserve);
}

static int64_t keys_in(struct lw_arena *arena, struct lw_bytes value)
{
    const Head *head =
        LW_UNPACK(arena, Head, lw_message_bytes(LW_UNPACK(arena, Row, value)->value));
    for (size_t i = 0; i < head->n_balances; i++)
        if (lw_text_equal(head->balances[i]->ledger, "keys"))
            return head->balances[i]->amount;
    return 0;
}

void scene_expect_keys(struct scene *scene, int64_t amount)
{
    struct lw_arena *arena = &scene->lab->arena;
    for (size_t i = 0; i < SCENE_PLAYERS; i++) {
        const char *head = lw_table_key(arena, scene_player(scene, i), "");
        const struct lab_log *log = &scene->crates->logs[LW_TOPIC_STATE][i % LAB_PARTITIONS];
        int64_t keys = 0;
        int64_t offset = 0;
        for (const struct lw_record *record; (record = lab_log_next(log, &offset)) != NULL;)
            if (lw_text_equal((const char *)record->key.data, head))
                keys = keys_in(arena, record->value);
        if (keys != amount)
            lab_problem(scene->lab, "player %zu has %lld keys, not %lld", i, (long long)keys,
                        (long long)amount);
    }
    require_no_problem(scene->lab);
}

size_t scene_count(const struct scene *scene, enum lw_topic_kind topic)
{
    size_t count = 0;
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        for (int64_t offset = 0; lab_log_next(&scene->crates->logs[topic][i], &offset) != NULL;)
            count++;
    return count;
}

const struct lw_stats *scene_stats(const struct scene *scene)
{
    return lw_runtime_stats(scene->crates->nodes[0].runtime);
}

void scene_restart(struct scene *scene)
{
    lab_node_stop(&scene->crates->nodes[0]);
    lab_node_start(&scene->crates->nodes[0]);
}

struct scene scene_with_keys(void)
{
    struct scene scene = scene_open(1);
    scene_give_keys(&scene, 5);
    scene_settle(&scene);
    return scene;
}

void scene_skip(struct scene *scene, int64_t ms)
{
    struct lab *lab = scene->lab;
    lab->now_ms += ms;
    for (size_t i = 0; i < lab->worker_count * LAB_NODES; i++)
        lab->workers[i / LAB_NODES].nodes[i % LAB_NODES].heard_ms += ms;
    lab_run(lab, 1000);
}

int64_t scene_open_reservations(const struct scene *scene)
{
    const struct lw_worker *worker = scene->crates->engine.worker;
    const struct lw_row_kind *kind = lw_worker_row_kind(worker, "opening");
    int64_t count = 0;
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        count += scene_stats(scene)->partitions[i].rows[kind - worker->row_kinds];
    return count;
}
