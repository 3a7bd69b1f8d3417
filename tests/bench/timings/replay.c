/*
 * bench_replay MS FOLDER [MS FOLDER]... decides every record of a cluster's command topics again,
 * on the real engine with its rows in memory, and prints what each kind of command cost as JSON
 * lines. Each config folder applies from that time. At the end the clock moves a month, so that all
 * timers expire at once. The cluster's settings come from the environment.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/checked.h"
#include "base/zone.h"
#include "files/loader.h"
#include "game/workers.h"
#include "kafka/reader.h"
#include "proto/admin.h"
#include "settings/secrets.h"
#include "tests/bench/timings/store.h"

enum {
    FINAL_DAYS = 31,
};

struct cost {
    size_t count;
    double total_us;
    double most_us;
    size_t most_arena_bytes;
    size_t most_rows;
    size_t audit_bytes;
};

/* Refusals are usually cheaper, so they count only if the command was never applied. */
struct costs {
    struct cost applied;
    struct cost refused;
    const ProtobufCMessageDescriptor *type; /* NULL for a wake-up. */
    bool is_empty; /* No step sent it, so it was timed with an empty body. */
};

struct era {
    int64_t from_ms;
    struct lw_engine engine;
};

struct replay {
    const struct lw_worker *worker;
    struct lw_arena lasting;
    struct lw_arena batch;
    struct era *eras;
    size_t era_count;
    struct store store;
    struct lw_map costs; /* By name. */
    int64_t latest_ms;
};

static double cpu_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static struct costs *costs_of(struct replay *replay, const char *name)
{
    struct lw_map_entry *entry = lw_map_enter(&replay->lasting, &replay->costs, name);
    if (entry->value == NULL)
        entry->value = LW_ALLOC(&replay->lasting, struct costs, 1);
    return entry->value;
}

/* The list comes from the worker's own tables, so no command can be left out. */
static void list_commands(struct replay *replay, const ProtobufCMessageDescriptor *envelope)
{
    for (unsigned i = 0; i < envelope->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &envelope->fields[i];
        if (field->id == LW_NESTED_BODIES_FIELD)
            list_commands(replay, field->descriptor);
        else if (lw_worker_command(replay->worker, field->descriptor) != NULL)
            costs_of(replay, field->name)->type = field->descriptor;
    }
}

static void load(struct replay *replay, const struct lw_dice_keys *keys, char **pairs, int count)
{
    for (int i = 0; i + 1 < count; i += 2) {
        struct lw_folder *folder = LW_ALLOC(&replay->lasting, struct lw_folder, 1);
        folder->root = pairs[i + 1];
        struct lw_loader loader;
        lw_loader_init(&loader, &replay->lasting, folder);
        struct era era = {strtoll(pairs[i], NULL, 10),
                          {.worker = replay->worker,
                           .commands_topic = "commands",
                           .dice_key = &keys->keys[0],
                           .seal_keys = keys}};
        era.engine.realms = lw_realms_file_load(&loader);
        era.engine.config = replay->worker->load(&loader);
        era.engine.config_version = lw_loader_version(&loader);
        LW_APPEND(&replay->lasting, replay->eras, replay->era_count, era);
    }
}

/* A tick counts under the kind of the first row that it woke. Expired receipts have no outcome. */
static const char *name_of(const struct lw_input *input, const struct lw_batch *batch)
{
    if (!input->is_tick)
        return input->name;
    return lw_text_format(batch->arena, "wake:%s",
                          batch->outcome_count > 0 ? batch->outcomes[0].command : "receipt");
}

static void decide(struct replay *replay, struct lw_record record)
{
    const struct era *era = &replay->eras[replay->era_count - 1];
    while (era > replay->eras && era->from_ms > record.appended_at_ms)
        era--;
    struct store *store = &replay->store;
    struct lw_shard *shard = &store->partitions[record.partition].shard;
    struct lw_batch batch = {.arena = &replay->batch, .wall_ms = record.appended_at_ms};
    shard->table = (struct lw_table){
        .arena = batch.arena, .source = &store->source, .partition = record.partition};
    bool must_wait;
    LW_ASSERT(lw_engine_survey(&era->engine, shard, &must_wait));

    double start_us = cpu_us();
    struct lw_input input =
        lw_input_read(batch.arena, replay->worker, store->partition_count, record);
    LW_ASSERT(lw_engine_prepare(shard, (const struct lw_input *[]){&input}, 1));
    LW_ASSERT(lw_engine_decide(&era->engine, &batch, shard, &input));
    double took_us = cpu_us() - start_us;

    if (!input.dead && (!input.is_tick || shard->table.written_count > 0)) {
        struct costs *costs = costs_of(replay, name_of(&input, &batch));
        bool is_applied =
            input.is_tick || batch.outcomes[batch.outcome_count - 1].ending == LW_APPLIED;
        struct cost *cost = is_applied ? &costs->applied : &costs->refused;
        cost->count++;
        cost->total_us += took_us;
        cost->most_us = LW_MAX(cost->most_us, took_us);
        cost->most_arena_bytes = LW_MAX(cost->most_arena_bytes, batch.arena->used_bytes);
        cost->most_rows = LW_MAX(cost->most_rows, shard->table.slots.count);
        for (size_t i = 0; i < batch.outputs.count; i++)
            if (batch.outputs.items[i].topic == LW_TOPIC_AUDIT)
                cost->audit_bytes += batch.outputs.items[i].value.size;
    }
    replay->latest_ms = LW_MAX(replay->latest_ms, record.appended_at_ms);
    store_write(store, &shard->table);
    lw_arena_reset(batch.arena);
}

static void decide_unsent(struct replay *replay)
{
    for (size_t i = 0; i < replay->costs.count; i++) {
        struct costs *costs = replay->costs.entries[i].value;
        if (costs->type == NULL || costs->applied.count + costs->refused.count > 0)
            continue;
        costs->is_empty = true;
        struct lw_arena *arena = &replay->lasting;
        bool is_partition =
            lw_worker_command(replay->worker, costs->type)->subject == LW_SUBJECT_PARTITION;
        Header *header = LW_NEW(arena, Header);
        header->subject = LW_BORROW(is_partition ? "$p0" : "00000000-0000-4000-8000-000000000099");
        header->request_id = lw_text_format(arena, "empty-%zu", i);
        header->issued_at_ms = replay->latest_ms;
        header->server_id = LW_BORROW("replay");
        struct lw_bytes key = lw_text_bytes(header->subject);
        int32_t partition = lw_topic_partition(key, replay->store.partition_count);
        decide(replay,
               (struct lw_record){partition,
                                  replay->store.partitions[partition].shard.progress.input_offset,
                                  replay->latest_ms, key,
                                  lw_command_pack(arena, replay->worker->contract, header, NULL,
                                                  lw_message_new(arena, costs->type))});
    }
}

static void expire_everything(struct replay *replay)
{
    int64_t end_ms = replay->latest_ms + FINAL_DAYS * LW_DAY_MS;
    for (int32_t i = 0; i < replay->store.partition_count; i++) {
        const struct lw_shard *shard = &replay->store.partitions[i].shard;
        while (shard->next_wake_ms <= end_ms)
            decide(replay, (struct lw_record){.partition = i,
                                              .offset = shard->progress.input_offset,
                                              .appended_at_ms = end_ms,
                                              .key = lw_text_bytes(LW_TICK_KEY)});
    }
}

static bool is_shared(const char *name)
{
    return protobuf_c_message_descriptor_get_field_by_name(LW_DESCRIPTOR(AdminCommand), name) !=
               NULL ||
           lw_text_starts_with(name, "wake:$") || lw_text_equal(name, "wake:receipt");
}

static void print_costs(const struct replay *replay)
{
    for (size_t i = 0; i < replay->costs.count; i++) {
        const char *name = replay->costs.entries[i].key;
        const struct costs *costs = replay->costs.entries[i].value;
        bool only_refused = costs->applied.count == 0 && costs->refused.count > 0;
        const struct cost *cost = only_refused ? &costs->refused : &costs->applied;
        const char *input = only_refused ? "refused" : "applied";
        printf("{\"worker\": \"%s\", \"command\": \"%s\", \"input\": \"%s\", \"count\": %zu, "
               "\"total_us\": %f, \"most_us\": %f, \"most_bytes\": %zu, \"most_rows\": %zu, "
               "\"audit_bytes\": %zu}\n",
               is_shared(name) ? "any" : replay->worker->contract->name, name,
               costs->is_empty ? "empty" : input, cost->count, cost->total_us, cost->most_us,
               cost->most_arena_bytes, cost->most_rows, cost->audit_bytes);
    }
}

static bool replay_topic(struct replay *replay, const struct lw_settings *settings,
                         struct lw_error *error)
{
    struct lw_reader_source source = {.topic = lw_topic_name(&replay->lasting, settings->prefix,
                                                             replay->worker->contract->name,
                                                             LW_TOPIC_COMMANDS)};
    struct lw_reader *reader = lw_reader_open(settings, "replay", &source, 1, error);
    if (reader == NULL)
        return false;
    size_t count;
    store_init(&replay->store, &replay->batch,
               lw_reader_positions(reader, &count)->partition_count);
    struct lw_reader_record record;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD)
        decide(replay, (struct lw_record){record.partition, record.offset, record.timestamp_ms,
                                          record.key, record.value});
    lw_reader_close(reader);
    decide_unsent(replay);
    expire_everything(replay);
    store_deinit(&replay->store);
    return status == LW_READER_IDLE;
}

int main(int argc, char **argv)
{
    struct lw_settings settings = {0};
    struct lw_dice_keys keys = {0};
    struct lw_error error = {"Usage: bench_replay MS FOLDER [MS FOLDER]..."};
    bool fine =
        argc >= 3 &&
        lw_settings_load(&settings, &(struct lw_settings_input){.environment = environ}, &error) &&
        lw_secret_dice_keys(&settings, &keys, &error);
    for (size_t i = 0; fine && lw_workers[i] != NULL; i++) {
        struct replay replay = {.worker = lw_workers[i]};
        list_commands(&replay, replay.worker->contract->command);
        load(&replay, &keys, argv + 1, argc - 1);
        fine = replay_topic(&replay, &settings, &error);
        print_costs(&replay);
        lw_arena_deinit(&replay.batch);
        lw_arena_deinit(&replay.lasting);
    }
    if (!fine)
        (void)fprintf(stderr, "%s\n", error.text);
    lw_settings_deinit(&settings);
    return fine ? 0 : 1;
}
