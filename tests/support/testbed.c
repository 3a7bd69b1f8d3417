/* Each record is a batch of its own, whose changes are stored before the next. */
#include "tests/support/testbed.h"

#include <stdlib.h>

#include "base/checked.h"
#include "decision/engine.h"
#include "files/loader.h"
#include "game/contracts.h"
#include "runtime/progress.h"
#include "tests/support/books.h"
#include "tests/support/sorted.h"

enum {
    WORKERS_MAX = 8,
};

static const int64_t START_MS = 1767225600000; /* 2026-01-01, 00:00 UTC. */

struct started {
    struct lw_source source; /* First, so that its functions find the rest. */
    struct lw_engine engine;
    const enum testbed_view *other_partitions;
    struct lw_arena *answers;
    struct lw_shard shards[TESTBED_PARTITIONS];
    struct sorted rows[TESTBED_PARTITIONS];
    struct sorted members[TESTBED_PARTITIONS];
};

struct testbed_private {
    struct lw_arena outputs;
    struct lw_arena batch;
    struct lw_memory_file *files;
    struct lw_folder folder;
    struct lw_dice_keys dice;
    struct started workers[WORKERS_MAX];
    size_t worker_count;
    struct books books;
    unsigned long requests;
    /* Commands between workers that are still to be decided. */
    struct lw_outputs queue;
};

static bool read_rows(struct lw_source *source, int32_t partition, bool exact,
                      const char *const *keys, size_t count, struct lw_bytes *values)
{
    (void)exact;
    struct started *started = (struct started *)source;
    for (size_t i = 0; i < count; i++) {
        values[i] = lw_text_equal(keys[i], LW_PROGRESS_KEY)
                        ? lw_progress_pack(started->answers, &started->shards[partition].progress)
                        : sorted_get(&started->rows[partition], lw_text_bytes(keys[i]));
        if (values[i].data != NULL)
            values[i].data = lw_arena_copy(started->answers, values[i].data, values[i].size);
    }
    return true;
}

static bool read_range(struct lw_source *source, int32_t partition, bool exact,
                       struct lw_range range, struct lw_members *members)
{
    struct started *started = (struct started *)source;
    enum testbed_view view = exact ? TESTBED_CURRENT : *started->other_partitions;
    *members = view == TESTBED_CURRENT
                   ? sorted_range(&started->members[partition], started->answers, range)
                   : (struct lw_members){0};
    return view != TESTBED_RESTORING;
}

struct testbed *testbed_open(void)
{
    struct testbed *bed = lw_calloc(1, sizeof(*bed));
    bed->own = lw_calloc(1, sizeof(*bed->own));
    bed->now_ms = START_MS;
    testbed_seed(bed, 0);
    return bed;
}

void testbed_close(struct testbed *bed)
{
    struct testbed_private *own = bed->own;
    for (size_t i = 0; i < own->worker_count; i++) {
        for (size_t p = 0; p < TESTBED_PARTITIONS; p++) {
            sorted_clear(&own->workers[i].rows[p]);
            sorted_clear(&own->workers[i].members[p]);
        }
    }
    lw_arena_deinit(&own->outputs);
    lw_arena_deinit(&own->batch);
    lw_arena_deinit(&own->books.arena);
    lw_arena_deinit(&bed->arena);
    free(own);
    free(bed);
}

void testbed_file(struct testbed *bed, const char *path, const char *text)
{
    struct testbed_private *own = bed->own;
    struct lw_memory_file file = {lw_text_format(&bed->arena, "%s", path),
                                  lw_text_format(&bed->arena, "%s", text), 0};
    for (size_t i = 0; i < own->folder.file_count; i++) {
        if (lw_text_equal(own->files[i].path, path)) {
            own->files[i] = file;
            return;
        }
    }
    LW_APPEND(&bed->arena, own->files, own->folder.file_count, file);
    own->folder.files = own->files;
}

void testbed_folder(struct testbed *bed, const char *path)
{
    bed->own->files = NULL;
    bed->own->folder = (struct lw_folder){.root = lw_text_format(&bed->arena, "%s", path)};
}

void testbed_add_secret(struct testbed *bed, uint64_t seed)
{
    struct lw_dice_keys *keys = &bed->own->dice;
    const char *secret =
        lw_text_format(&bed->arena, "testbed secret %020llu", (unsigned long long)seed);
    const char *id = keys->count == 0 ? "test" : lw_text_format(&bed->arena, "%zu", keys->count);
    assert_null(lw_dice_keys_add(keys, id, lw_text_bytes(secret)));
}

void testbed_never_upgraded(struct testbed *bed)
{
    for (size_t i = 0; i < bed->own->worker_count; i++)
        for (size_t p = 0; p < TESTBED_PARTITIONS; p++)
            bed->own->workers[i].shards[p].progress.unsealed_until_ms = bed->now_ms - 1;
}

void testbed_heads_pending(struct testbed *bed, bool pending)
{
    for (size_t i = 0; i < bed->own->worker_count; i++)
        for (size_t p = 0; p < TESTBED_PARTITIONS; p++)
            bed->own->workers[i].shards[p].heads_pending = pending;
}

void testbed_seed(struct testbed *bed, uint64_t seed)
{
    bed->own->dice = (struct lw_dice_keys){0};
    testbed_add_secret(bed, seed);
}

static struct started *started_as(const struct testbed *bed, const char *name)
{
    for (size_t i = 0; i < bed->own->worker_count; i++)
        if (lw_text_equal(bed->own->workers[i].engine.worker->contract->name, name))
            return &bed->own->workers[i];
    return NULL;
}

const struct lw_report *testbed_start(struct testbed *bed, const struct lw_worker *worker)
{
    struct testbed_private *own = bed->own;
    struct started *started = started_as(bed, worker->contract->name);
    if (started == NULL) {
        require(own->worker_count < WORKERS_MAX);
        started = &own->workers[own->worker_count++];
        started->source = (struct lw_source){read_rows, read_range};
        started->answers = &own->batch;
        started->other_partitions = &bed->other_partitions;
        for (size_t p = 0; p < TESTBED_PARTITIONS; p++) {
            started->shards[p].progress = *LW_NEW(&bed->arena, Progress);
            started->shards[p].progress.partition_count = TESTBED_PARTITIONS;
            started->shards[p].next_wake_ms = INT64_MAX;
        }
    }
    struct lw_loader loader;
    bool supplied = own->folder.root != NULL || own->folder.file_count > 0;
    lw_loader_init(&loader, &bed->arena, supplied ? &own->folder : NULL);
    const struct lw_realms_file *realms = lw_realms_file_load(&loader);
    const void *config = worker->load(&loader);
    started->engine = (struct lw_engine){.worker = worker,
                                         .commands_topic = "commands",
                                         .config = config,
                                         .config_version = lw_loader_version(&loader),
                                         .dice_key = &own->dice.keys[0],
                                         .seal_keys = &own->dice,
                                         .realms = realms};
    return loader.report;
}

static void store_changes(struct started *started, const struct lw_table *table)
{
    for (size_t i = 0; i < table->written_count; i++) {
        struct lw_slot *slot = table->written[i];
        lw_slot_diff(table->arena, slot);
        sorted_put(&started->rows[table->partition], lw_text_bytes(slot->key),
                   slot->after != NULL ? lw_message_pack(table->arena, slot->after)
                                       : (struct lw_bytes){0});
        sorted_mark(&started->members[table->partition], slot->lost, false);
        sorted_mark(&started->members[table->partition], slot->gained, true);
    }
}

static void collect(struct testbed *bed, struct lw_output output)
{
    struct lw_arena *arena = &bed->own->outputs;
    struct outputs *last = &bed->last;
    const struct started *to = started_as(bed, output.worker);
    const struct lw_contract *contract =
        to != NULL ? to->engine.worker->contract : lw_contract_named(output.worker);
    require(contract != NULL && output.value.size <= LW_TOPIC_RECORD_MAX_BYTES);
    output.worker = contract->name;
    output.key.data = lw_arena_copy(arena, output.key.data, output.key.size);
    if (output.topic == LW_TOPIC_RESULTS) {
        LW_APPEND(arena, last->results, last->result_count,
                  {(const char *)output.key.data,
                   LW_UNPACK(arena, ResultEnvelope, output.value)->header,
                   lw_message_unpack(arena, contract->result, output.value)});
    } else if (output.topic == LW_TOPIC_AUDIT) {
        AuditEvent *event = LW_UNPACK(arena, AuditEvent, output.value);
        books_enter(&bed->own->books, &bed->own->batch, event);
        LW_APPEND(arena, last->events, last->event_count, event);
    } else if (output.topic == LW_TOPIC_DEAD_LETTERS) {
        LW_APPEND(arena, last->dead_letters, last->dead_letter_count,
                  LW_UNPACK(arena, DeadLetter, output.value));
    } else {
        output.value.data = lw_arena_copy(arena, output.value.data, output.value.size);
        LW_APPEND(arena, last->sent, last->sent_count,
                  {contract->name, LW_UNPACK(arena, CommandEnvelope, output.value)->header,
                   lw_message_unpack(arena, contract->command, output.value), output.value});
        if (to != NULL)
            LW_APPEND(arena, bed->own->queue.items, bed->own->queue.count, output);
    }
}

static void decide_one(struct testbed *bed, struct lw_output command)
{
    struct started *started = started_as(bed, command.worker);
    require(started != NULL);
    struct lw_arena *arena = &bed->own->batch;
    int32_t partition = command.partition != LW_BY_KEY
                            ? command.partition
                            : lw_topic_partition(command.key, TESTBED_PARTITIONS);
    struct lw_shard *shard = &started->shards[partition];
    shard->table =
        (struct lw_table){.arena = arena, .source = &started->source, .partition = partition};
    struct lw_record record = {partition, shard->progress.input_offset, bed->now_ms, command.key,
                               command.value};
    struct lw_input input =
        lw_input_read(arena, started->engine.worker, TESTBED_PARTITIONS, record);
    const struct lw_input *inputs[] = {&input};
    struct lw_batch batch = {.arena = arena, .wall_ms = bed->now_ms};
    bool must_wait;
    require(lw_engine_survey(&started->engine, shard, &must_wait) && !must_wait);
    require(lw_engine_prepare(shard, inputs, 1));
    require(lw_engine_decide(&started->engine, &batch, shard, &input));
    bed->last.rows_read += shard->table.slots.count;
    bed->last.arena_bytes += arena->used_bytes;
    store_changes(started, &shard->table);
    for (size_t i = 0; i < batch.outputs.count; i++)
        collect(bed, batch.outputs.items[i]);
    lw_arena_reset(arena);
}

static void decide_with_consequences(struct testbed *bed, struct lw_output command)
{
    decide_one(bed, command);
    for (size_t i = 0; i < bed->own->queue.count; i++)
        decide_one(bed, bed->own->queue.items[i]);
    bed->own->queue = (struct lw_outputs){0};
}

void testbed_raw(struct testbed *bed, const struct lw_worker *worker, const char *key,
                 struct lw_bytes value)
{
    bed->last = (struct outputs){0};
    decide_with_consequences(bed, (struct lw_output){LW_TOPIC_COMMANDS, worker->contract->name,
                                                     LW_BY_KEY, lw_text_bytes(key), value});
}

static const struct lw_worker *worker_taking(const struct testbed *bed,
                                             const ProtobufCMessage *body)
{
    const struct lw_worker *found = NULL;
    for (size_t i = bed->own->worker_count; i > 0; i--) {
        const struct lw_worker *worker = bed->own->workers[i - 1].engine.worker;
        if (lw_message_body_field(worker->contract->command, body->descriptor) != NULL)
            found = worker;
    }
    require(found != NULL);
    return found;
}

static char *or_else(const char *given, const char *otherwise)
{
    return LW_BORROW(given != NULL ? given : otherwise);
}

const struct answer *testbed_send(struct testbed *bed, struct ask ask)
{
    struct lw_arena *arena = &bed->own->outputs;
    const struct lw_worker *worker = ask.worker != NULL ? ask.worker : worker_taking(bed, ask.body);
    Header *header = LW_NEW(arena, Header);
    header->subject = or_else(ask.subject, PLAYER);
    header->request_id =
        or_else(ask.request_id, lw_text_format(arena, "request-%lu", ++bed->own->requests));
    header->issued_at_ms = ask.issued_at_ms != 0 ? ask.issued_at_ms : bed->now_ms;
    header->server_id = header->reply_to = or_else(ask.server, "a");
    header->realm = or_else(ask.realm, "");
    header->actor = or_else(ask.actor, "");
    header->order_id = or_else(ask.order_id, "");
    header->reason = or_else(ask.reason, "");
    header->spelling = or_else(ask.spelling, "");
    header->dry_run = ask.dry_run;
    header->keep_receipt = ask.keep_receipt;
    header->called_off = ask.called_off_from_ms != 0;
    header->first_issued_at_ms = ask.called_off_from_ms;

    testbed_raw(bed, worker, header->subject,
                lw_command_pack(arena, worker->contract, header, ask.stake, ask.body));

    for (size_t i = 0; i < bed->last.result_count; i++) {
        struct answer answer = bed->last.results[i];
        if (lw_text_equal(answer.server, header->reply_to) && answer.header->command[0] != '\0' &&
            lw_text_equal(answer.header->request_id, header->request_id))
            return &bed->last.results[i];
    }
    return NULL;
}

struct answer testbed_ask(struct testbed *bed, struct ask ask)
{
    const struct answer *answer = testbed_send(bed, ask);
    if (answer != NULL)
        return *answer;
    fail_msg("no result came for %s", ((const ProtobufCMessage *)ask.body)->descriptor->short_name);
    __builtin_unreachable();
}

void testbed_advance(struct testbed *bed, int64_t ms)
{
    int64_t until_ms = bed->now_ms + ms;
    bed->last = (struct outputs){0};
    for (;;) {
        struct lw_output tick = {.key = lw_text_bytes(LW_TICK_KEY), .value = lw_text_bytes("")};
        int64_t earliest_ms = INT64_MAX;
        for (size_t i = 0; i < bed->own->worker_count * TESTBED_PARTITIONS; i++) {
            const struct started *started = &bed->own->workers[i / TESTBED_PARTITIONS];
            if (started->shards[i % TESTBED_PARTITIONS].next_wake_ms < earliest_ms) {
                earliest_ms = started->shards[i % TESTBED_PARTITIONS].next_wake_ms;
                tick.worker = started->engine.worker->contract->name;
                tick.partition = (int32_t)(i % TESTBED_PARTITIONS);
            }
        }
        if (earliest_ms > until_ms)
            break;
        bed->now_ms = LW_MAX(bed->now_ms, earliest_ms);
        decide_with_consequences(bed, tick);
    }
    bed->now_ms = until_ms;
}

void testbed_forget(struct testbed *bed)
{
    bed->last = (struct outputs){0};
    lw_arena_reset(&bed->own->outputs);
}

void *testbed_result(const struct testbed *bed, const char *server,
                     const ProtobufCMessageDescriptor *type)
{
    void *body = NULL;
    for (size_t i = 0; i < bed->last.result_count && body == NULL; i++)
        if (lw_text_equal(bed->last.results[i].server, server))
            body = lw_message_body_of_type(bed->last.results[i].envelope, type);
    return body;
}

void *testbed_sent(const struct testbed *bed, const char *subject,
                   const ProtobufCMessageDescriptor *type)
{
    void *body = NULL;
    for (size_t i = 0; i < bed->last.sent_count && body == NULL; i++)
        if (lw_text_equal(bed->last.sent[i].header->subject, subject))
            body = lw_message_body_of_type(bed->last.sent[i].envelope, type);
    return body;
}

int64_t testbed_balance(const struct testbed *bed, const char *subject, const char *ledger,
                        const char *id)
{
    return books_balance(&bed->own->books, subject, ledger, id);
}

size_t testbed_row_count(struct testbed *bed, const struct lw_worker *worker, const char *subject,
                         const char *prefix)
{
    struct lw_arena *arena = &bed->own->outputs;
    const struct started *started = started_as(bed, worker->contract->name);
    require(started != NULL);
    int32_t partition = lw_topic_partition(lw_text_bytes(subject), TESTBED_PARTITIONS);
    struct lw_range range =
        lw_range_of_rows(arena, lw_table_key(arena, subject, prefix), "", SIZE_MAX);
    return sorted_range(&started->members[partition], arena, range).count;
}

const void *testbed_reply(struct answer answer, const ProtobufCMessageDescriptor *type)
{
    const void *body = lw_message_body_of_type(answer.envelope, type);
    if (body == NULL) {
        const Refusal *refusal = answer.header->refusal;
        fail_msg("the answer is no %s: %s", type->short_name,
                 refusal != NULL ? refusal->message : "it was applied");
        __builtin_unreachable();
    }
    return body;
}
