/* The runtime's seam to Kafka, with transactions that fence, time out and land late as real ones
 * do. */
#include "base/checked.h"
#include "tests/sim/lab.h"

enum {
    LATE_COMMIT_MAX_MS = 3000,
    COMMANDS_KEPT_MS = 14 * 24 * 60 * 60 * 1000,
    /* How often a consumer asks who leads. */
    POLLS_PER_REFRESH = 200,
};

static struct lab_node *node_of(struct lw_broker *broker)
{
    return LAB_NODE_OF(broker, broker);
}

static bool reach(struct lab_node *node, const char *point, struct lw_error *error)
{
    return lab_point(node, point, error) &&
           (node->lab->now_ms >= node->lab->kafka_back_ms || lw_error_set(error, "Kafka is away"));
}

static void end(struct lab *lab, struct lab_transaction *transaction, enum lab_fate fate)
{
    if (transaction == NULL || transaction->fate != LAB_OPEN)
        return;
    transaction->fate = fate;
    for (size_t i = 0; i < transaction->log_count; i++)
        transaction->logs[i]->high++; /* The marker. */
    for (size_t i = 0; i < transaction->position_count && fate == LAB_COMMITTED; i++) {
        struct lw_position position = transaction->positions[i];
        transaction->worker->committed[position.partition] =
            (struct lw_committed){position.input_offset, position.lineage};
    }
    for (size_t i = 0; i < lab->open_count; i++)
        if (lab->open[i] == transaction)
            lab->open[i] = lab->open[--lab->open_count];
}

void lab_kafka_tend(struct lab *lab)
{
    for (size_t i = lab->open_count; i > 0; i--) {
        struct lab_transaction *transaction = lab->open[i - 1];
        bool lands = transaction->lands_at_ms != 0 && lab->now_ms >= transaction->lands_at_ms;
        if (!lands && lab->now_ms - transaction->began_ms < LAB_TRANSACTION_MS)
            continue;
        lab_trace(lab, "%s: an open transaction %s",
                  transaction->worker->engine.worker->contract->name,
                  lands ? "commits late" : "times out");
        end(lab, transaction, lands ? LAB_COMMITTED : LAB_ABORTED);
    }
    for (struct lab_worker *worker = lab->workers; worker < lab->workers + lab->worker_count;
         worker++) {
        lab_group_tend(lab, worker);
        if (worker->mend_at_ms != 0 && lab->now_ms >= worker->mend_at_ms && lab->open_count == 0)
            lab_mend_state(lab, worker);
    }
}

void lab_kafka_send(struct lab *lab, struct lab_worker *worker, const char *key,
                    struct lw_bytes value)
{
    int32_t partition = lw_topic_partition(lw_text_bytes(key), LAB_PARTITIONS);
    struct lw_record record = {partition, 0, lab->now_ms + lab->broker_skew_ms, lw_text_bytes(key),
                               value};
    lab_log_append(&worker->logs[LW_TOPIC_COMMANDS][partition], &lab->arena, record, NULL);
}

static enum lw_io check_partitions(struct lw_broker *broker, struct lw_error *error)
{
    if (!reach(node_of(broker), "before counting partitions", error))
        return LW_IO_FAILED;
    if (node_of(broker)->lab->partitions_told == LAB_PARTITIONS)
        return LW_IO_OK;
    lw_error_set(error, "the partition count has changed");
    return LW_IO_FATAL;
}

static enum lw_io start_producer(struct lw_broker *broker, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before starting its producer", error))
        return LW_IO_FAILED;
    end(node->lab, node->transaction, LAB_ABORTED);
    return LW_IO_OK;
}

static enum lw_io committed(struct lw_broker *broker, const bool *wanted,
                            struct lw_committed *offsets, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before reading the group's offsets", error))
        return LW_IO_FAILED;
    if (lab_meets_stale_broker(node->lab)) {
        memcpy(offsets, node->worker->stale_committed, sizeof node->worker->stale_committed);
        return LW_IO_OK;
    }
    for (size_t i = 0; i < node->lab->open_count; i++) {
        const struct lab_transaction *open = node->lab->open[i];
        for (size_t p = 0; p < open->position_count && open->worker == node->worker; p++) {
            if (wanted[open->positions[p].partition]) {
                lw_error_set(error, "a transaction is open");
                return LW_IO_FAILED;
            }
        }
    }
    memcpy(offsets, node->worker->committed, sizeof node->worker->committed);
    return LW_IO_OK;
}

static enum lw_io bounds(struct lw_broker *broker, enum lw_topic_kind topic, const bool *wanted,
                         struct lw_bounds *out, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before finding the ends of a topic", error))
        return LW_IO_FAILED;
    bool stale = lab_meets_stale_broker(node->lab);
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        struct lab_log log = lab_log_as_told(&node->worker->logs[topic][i], stale);
        if (wanted[i])
            out[i] = (struct lw_bounds){log.low, log.high};
    }
    return LW_IO_OK;
}

static int64_t first_from_time(const struct lab_log *log, int64_t at_ms)
{
    for (const struct lab_entry *entry = log->entries; entry < log->entries + log->count; entry++)
        if (entry->record.offset >= LW_MAX(log->low, log->origin) &&
            entry->record.appended_at_ms >= at_ms)
            return entry->record.offset - log->origin;
    return -1;
}

static enum lw_io probe(struct lw_broker *broker, struct lw_probe *probes, size_t count,
                        int64_t wait_ms, struct lw_error *error)
{
    (void)wait_ms;
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before dating a topic", error))
        return LW_IO_FAILED;
    bool stale = lab_meets_stale_broker(node->lab);
    for (struct lw_probe *one = probes; one < probes + count; one++) {
        struct lab_log log = lab_log_as_told(&node->worker->logs[one->topic][one->partition],
                                             stale && !one->confirm);
        one->offset = one->at_ms == LW_PROBE_END ? log.high : first_from_time(&log, one->at_ms);
    }
    return LW_IO_OK;
}

static enum lw_io find_used(struct lw_broker *broker, enum lw_topic_kind topic, bool confirm,
                            int32_t *partition, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before looking for records", error))
        return LW_IO_FAILED;
    bool stale = !confirm && lab_meets_stale_broker(node->lab);
    for (*partition = LAB_PARTITIONS - 1; *partition >= 0; --*partition) {
        struct lab_log log = lab_log_as_told(&node->worker->logs[topic][*partition], stale);
        if (log.high > log.origin)
            break;
    }
    return LW_IO_OK;
}

static enum lw_io last_progress(struct lw_broker *broker, struct lw_arena *arena, int32_t partition,
                                struct lw_last_progress *last, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before reading the state topic's tail", error))
        return LW_IO_FAILED;
    *last = (struct lw_last_progress){0};
    for (int32_t i = 0; i < LAB_PARTITIONS && last->progress == NULL; i++)
        if (partition == LW_ANY_PARTITION || partition == i)
            *last = lab_last_progress(arena, &node->worker->logs[LW_TOPIC_STATE][i]);
    return LW_IO_OK;
}

static enum lw_io trim(struct lw_broker *broker, const int64_t *decided, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (node->crashed || node->lab->now_ms < node->lab->kafka_back_ms) {
        lw_error_set(error, "Kafka is away");
        return LW_IO_FAILED;
    }
    for (size_t i = 0; i < LAB_PARTITIONS; i++) {
        struct lab_log *log = &node->worker->logs[LW_TOPIC_COMMANDS][i];
        int64_t young = first_from_time(log, node->lab->now_ms + node->skew_ms - COMMANDS_KEPT_MS);
        int64_t below = young >= 0 ? LW_MIN(young, decided[i]) : decided[i];
        if (below > log->low && below <= log->high)
            lab_log_truncate(log, below);
    }
    return LW_IO_OK;
}

static void follow(struct lw_broker *broker, enum lw_topic_kind topic, int32_t partition,
                   int64_t offset)
{
    struct lab_cursor *cursor = &node_of(broker)->cursors[topic == LW_TOPIC_STATE][partition];
    LW_ASSERT(!cursor->following && offset >= 0);
    *cursor = (struct lab_cursor){
        .following = true, .stale = lab_meets_stale_broker(node_of(broker)->lab), .offset = offset};
}

static void unfollow(struct lw_broker *broker, enum lw_topic_kind topic, int32_t partition)
{
    struct lab_cursor *cursor = &node_of(broker)->cursors[topic == LW_TOPIC_STATE][partition];
    LW_ASSERT(cursor->following);
    cursor->following = false;
}

static struct lw_event read_on(struct lab_node *node, enum lw_topic_kind topic, int32_t partition)
{
    struct lab_cursor *cursor = &node->cursors[topic == LW_TOPIC_STATE][partition];
    struct lab *lab = node->lab;
    struct lw_event event = {LW_EVENT_NONE, topic, {.partition = partition}};
    if (!cursor->following)
        return event;
    if (cursor->stale &&
        (lab->now_ms >= lab->stale_until_ms || lab_random(lab, POLLS_PER_REFRESH) == 0))
        cursor->stale = lab_meets_stale_broker(lab);
    const struct lab_log told =
        lab_log_as_told(&node->worker->logs[topic][partition], cursor->stale);
    const struct lab_log *log = &told;
    if ((cursor->at_end && cursor->offset == log->high) || lab->now_ms < log->readable_at_ms)
        return event;
    if (cursor->offset < log->low || cursor->offset > log->high) {
        event.kind = cursor->at_end && cursor->offset < 0 ? LW_EVENT_NONE : LW_EVENT_OUT_OF_RANGE;
        *cursor = (struct lab_cursor){.following = true, .at_end = true, .offset = -1};
        return event;
    }
    int64_t before = cursor->offset;
    const struct lw_record *record = lab_log_next(log, &cursor->offset);
    if (record != NULL)
        event = (struct lw_event){LW_EVENT_RECORD, topic, *record};
    else if (!cursor->at_end || cursor->offset != before)
        event = (struct lw_event){
            LW_EVENT_END, topic, {.partition = partition, .offset = cursor->offset}};
    cursor->at_end = record == NULL;
    return event;
}

static struct lw_event poll_logs(struct lw_broker *broker, struct lw_arena *arena, int64_t wait_ms)
{
    (void)wait_ms;
    struct lab_node *node = node_of(broker);
    struct lw_event event = {.kind = LW_EVENT_NONE};
    size_t count = (size_t)LAB_PARTITIONS * 2;
    size_t first = lab_random(node->lab, count * 8);
    /* Now and then a fetch ends early. */
    if (node->crashed || node->lab->now_ms < node->lab->kafka_back_ms ||
        (first == 0 && !node->lab->full_fetches))
        return event;
    for (size_t i = first; i < first + count && event.kind == LW_EVENT_NONE; i++)
        event = read_on(node, i % count < LAB_PARTITIONS ? LW_TOPIC_COMMANDS : LW_TOPIC_STATE,
                        (int32_t)(i % LAB_PARTITIONS));
    event.record.key = lw_arena_copy_bytes(arena, event.record.key);
    event.record.value = lw_arena_copy_bytes(arena, event.record.value);
    return event;
}

static int64_t last_offset(struct lw_broker *broker, int32_t partition)
{
    return node_of(broker)->worker->logs[LW_TOPIC_COMMANDS][partition].high;
}

static int64_t append(struct lab *lab, struct lab_transaction *transaction,
                      const struct lw_output *output)
{
    LW_ASSERT(output->key.size + output->value.size < LW_TOPIC_RECORD_MAX_BYTES);
    int32_t partition = output->partition != LW_BY_KEY
                            ? output->partition
                            : lw_topic_partition(output->key, LAB_PARTITIONS);
    struct lab_log *log = &lab_worker_named(lab, output->worker)->logs[output->topic][partition];
    size_t known = 0;
    while (known < transaction->log_count && transaction->logs[known] != log)
        known++;
    if (known == transaction->log_count)
        LW_APPEND(&lab->arena, transaction->logs, transaction->log_count, log);
    struct lw_record record = {partition, 0, lab->now_ms + lab->broker_skew_ms, output->key,
                               output->value};
    return lab_log_append(log, &lab->arena, record, &transaction->fate);
}

static bool begin(struct lab_node *node, const struct lw_position *positions, size_t count,
                  struct lw_error *error)
{
    struct lab *lab = node->lab;
    if (!reach(node, "before its transaction", error))
        return false;
    if (!node->member || node->generation != node->worker->generation) {
        lab_node_trace(node, "is fenced");
        return lw_error_set(error, "fenced");
    }
    end(lab, node->transaction, LAB_ABORTED);
    node->transaction = LW_ALLOC(&lab->arena, struct lab_transaction, 1);
    *node->transaction = (struct lab_transaction){
        .worker = node->worker, .began_ms = lab->now_ms, .position_count = count};
    memcpy(node->transaction->positions, positions, count * sizeof(*positions));
    LW_ASSERT(count > 0 && lab->open_count < LAB_OPEN_MAX);
    lab->open[lab->open_count++] = node->transaction;
    return true;
}

static bool go_on(struct lab_node *node, const char *point, struct lw_error *error)
{
    return reach(node, point, error) && (node->transaction->fate == LAB_OPEN ||
                                         lw_error_set(error, "the transaction timed out"));
}

/* The member's heartbeats go on meanwhile, and the producer gives up when the transaction ends. */
static void spend_time_writing(struct lab_node *node, struct lw_outputs outputs)
{
    struct lab *lab = node->lab;
    size_t bytes = 0;
    for (size_t i = 0; i < outputs.count; i++)
        bytes += outputs.items[i].value.size;
    lab->now_ms += (int64_t)LW_MIN(bytes / lab->kafka_bytes_per_ms, (size_t)LAB_TRANSACTION_MS);
    for (size_t i = 0; i < lab->worker_count; i++)
        lab->workers[i].nodes[0].heard_ms = lab->now_ms;
    lab_kafka_tend(lab);
}

static void note_offset(struct lw_position *position, const struct lw_output *output,
                        int64_t offset, int64_t at_ms)
{
    if (output->topic == LW_TOPIC_COMMANDS) {
        position->tick_offset = offset;
        position->tick_at_ms = at_ms;
    } else if (output->topic == LW_TOPIC_STATE) {
        if (position->state_offset < 0)
            position->first_state_offset = offset;
        position->state_offset = offset;
    }
}

static enum lw_io commit(struct lw_broker *broker, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count, struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    struct lab *lab = node->lab;
    if (!begin(node, positions, count, error) || !go_on(node, "after passing the fence", error))
        return LW_IO_FAILED;
    if (lab->kafka_bytes_per_ms > 0)
        spend_time_writing(node, outputs);
    size_t midway = lab_random(lab, outputs.count);
    for (size_t i = 0; i < outputs.count; i++) {
        if (i == midway && !go_on(node, "amid its records", error))
            return LW_IO_FAILED;
        int64_t offset = append(lab, node->transaction, &outputs.items[i]);
        for (size_t p = 0; p < count; p++)
            if (positions[p].partition == outputs.items[i].partition &&
                (outputs.items[i].topic == LW_TOPIC_STATE || outputs.items[i].value.size == 0))
                note_offset(&positions[p], &outputs.items[i], offset,
                            lab->now_ms + lab->broker_skew_ms);
    }
    for (size_t p = 0; p < count; p++)
        if (!lw_position_follows(&positions[p], error))
            return LW_IO_FAILED;
    if (!go_on(node, "as it commits", error)) {
        if (lab_random(lab, 2) == 0)
            node->transaction->lands_at_ms =
                lab->now_ms + (int64_t)lab_random(lab, LATE_COMMIT_MAX_MS);
        return LW_IO_FAILED;
    }
    end(lab, node->transaction, LAB_COMMITTED);
    return lab_point(node, "after its commit", error) ? LW_IO_OK : LW_IO_FAILED;
}

static void run_commit(struct lw_broker *broker)
{
    struct lab_commit *own = &node_of(broker)->commit;
    if (!own->is_done)
        own->io = commit(broker, own->outputs, own->positions, own->count, &own->error);
    own->is_done = true;
}

static void begin_commit(struct lw_broker *broker, struct lw_outputs outputs,
                         struct lw_position *positions, size_t count)
{
    struct lab_node *node = node_of(broker);
    node->commit = (struct lab_commit){.outputs = outputs, .positions = positions, .count = count};
    if (lab_random(node->lab, 2) == 0)
        run_commit(broker);
}

/* The instance may hear of it late, and commands may have come meanwhile. */
static bool commit_is_done(struct lw_broker *broker)
{
    struct lab_node *node = node_of(broker);
    if (lab_random(node->lab, 3) == 0)
        run_commit(broker);
    return node->commit.is_done && lab_random(node->lab, 2) == 0;
}

static enum lw_io end_commit(struct lw_broker *broker, struct lw_error *error)
{
    struct lab_commit *own = &node_of(broker)->commit;
    run_commit(broker);
    if (own->io != LW_IO_OK)
        *error = own->error;
    return own->io;
}

const struct lw_broker lab_broker = {
    lab_group_serve, check_partitions, start_producer, committed,  bounds,    probe,
    find_used,       last_progress,    trim,           follow,     unfollow,  poll_logs,
    last_offset,     begin_commit,     commit_is_done, end_commit, lab_answer};
