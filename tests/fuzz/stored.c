/* What is read back from storage: the state topic, a client's journal and the audit log. */
#include "base/json.h"
#include "client/frames.h"
#include "runtime/progress.h"
#include "tests/fuzz/draw.h"
#include "tests/fuzz/fuzz.h"
#include "tests/sim/lab.h"
#include "tests/support/testbed.h"
#include "tools/audit/verify/verifier.h"

static struct lw_bytes drawn(struct draw *draw, const ProtobufCMessageDescriptor *type)
{
    return draw_byte(draw) < 224 ? lw_message_pack(draw->arena, draw_message(draw, type))
                                 : draw_bytes(draw);
}

static struct lw_record draw_state_record(struct draw *draw, const struct lw_worker *worker)
{
    const struct {
        const char *key;
        const ProtobufCMessageDescriptor *type;
    } shared[] = {{PLAYER "/", LW_DESCRIPTOR(Head)},
                  {PLAYER "/$receipt/r", LW_DESCRIPTOR(Receipt)},
                  {PLAYER "/$doubt/0/r", LW_DESCRIPTOR(Receipt)},
                  {LW_PROGRESS_KEY, LW_DESCRIPTOR(Progress)}};
    size_t kind = draw_byte(draw) % (LW_COUNT(shared) + worker->row_kind_count + 1);
    if (kind == LW_COUNT(shared) + worker->row_kind_count)
        return (struct lw_record){.key = draw_bytes(draw), .value = draw_bytes(draw)};
    Row *row = draw_message(draw, LW_DESCRIPTOR(Row));
    row->format = draw_byte(draw) < 240 ? LW_ROW_FORMAT : row->format;
    const char *key;
    if (kind < LW_COUNT(shared)) {
        key = shared[kind].key;
        row->value = lw_message_field(drawn(draw, shared[kind].type));
    } else {
        const struct lw_row_kind *own = &worker->row_kinds[kind - LW_COUNT(shared)];
        key = lw_table_key(draw->arena, PLAYER, own->name);
        row->value = lw_message_field(drawn(draw, own->type));
        /* Only workers write here, so a rule may trust what its own rows mean. */
        row->wake_at_ms = row->wake_at_ms != 0 ? INT64_MAX - 1 : 0;
    }
    return (struct lw_record){.key = lw_text_bytes(key),
                              .value = draw_byte(draw) < 240 ? lw_message_pack(draw->arena, row)
                                                             : (struct lw_bytes){0}};
}

/* The worker restores it and serves, or stops with a reason. */
void fuzz_state(const struct lw_worker *worker, struct lw_bytes input)
{
    struct lab *lab = lab_open(1);
    struct draw draw = draw_begin(&lab->arena, input);
    worker = fuzz_workers()[draw_byte(&draw) % LAB_WORKERS];
    struct lab_worker *running = lab_add(lab, worker, NULL);
    int32_t partition = lw_topic_partition(lw_text_bytes(PLAYER), LAB_PARTITIONS);
    while (draw.rest.size > 0) {
        struct lw_record record = draw_state_record(&draw, worker);
        record.partition = partition;
        lab_log_append(&running->logs[LW_TOPIC_STATE][partition], &lab->arena, record, NULL);
    }
    lab_run(lab, 1500);
    if (lab->problem == NULL)
        assert_null(lw_runtime_stats(running->nodes[0].runtime)->not_ready);
    else
        assert_contains(lab->problem, "of the state topic");
    lab_close(lab);
}

void fuzz_journal(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    struct draw draw = draw_begin(&arena, input);
    uint8_t *file = NULL;
    size_t size = 0;
    while (draw.rest.size > 0) {
        struct lw_bytes part;
        if (draw_byte(&draw) >= 224)
            part = draw_bytes(&draw);
        else
            part = (size == 0 ? lw_frames_begin : lw_frames_next)(
                &arena, draw_message(&draw, LW_DESCRIPTOR(JournalFrame)));
        for (size_t i = 0; i < part.size; i++)
            LW_APPEND(&arena, file, size, part.data[i]);
    }
    struct lw_error error = {""};
    const JournalFrame *folded = lw_frames_fold(&arena, (struct lw_bytes){file, size}, &error);
    if (folded != NULL)
        assert_non_null(lw_frames_fold(&arena, lw_frames_begin(&arena, folded), &error));
    else
        assert_true(error.text[0] != '\0');
    lw_arena_deinit(&arena);
}

/* An audit log can be forged in any way, and verify must still come to an end. */
void fuzz_audit(const struct lw_worker *worker, struct lw_bytes input)
{
    (void)worker;
    struct lw_arena arena = {0};
    struct draw draw = draw_begin(&arena, input);
    struct lw_verifier *verifier =
        lw_verifier_open((struct lw_verify_options){.start_expired = true});
    uint64_t count = 0;
    for (; draw.rest.size > 0; count++) {
        AuditEvent *event = draw_message(&draw, LW_DESCRIPTOR(AuditEvent));
        if (draw_byte(&draw) < 224)
            event->worker =
                LW_BORROW(fuzz_workers()[draw_byte(&draw) % LAB_WORKERS]->contract->name);
        lw_verifier_feed(verifier, event);
        draw_learn(&draw, event);
    }
    assert_int_equal(lw_verifier_finish(verifier)->events, count);
    lw_verifier_close(verifier);
    lw_arena_deinit(&arena);
}
