/* The runtime's seam to Kafka, with transactions that fence, time out and land late as real ones
 * do. */
#include "base/checked.h"
#include "tests/sim/lab.h"

enum {
    LATE_COMMIT_MAX_MS = 3000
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
        transaction->worker->committed[position.partition] = position.input_offset;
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
    for (size_t i = 0; i < lab->worker_count; i++)
        lab_group_tend(lab, &lab->workers[i]);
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

static enum lw_io committed(struct lw_broker *broker, const bool *wanted, int64_t *offsets,
                            struct lw_error *error)
{
    struct lab_node *node = node_of(broker);
    if (!reach(node, "before reading the group's offsets", error))
        return LW_IO_FAILED;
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
    for (size_t i = 0; i < LAB_PARTITIONS; i++)
        if (wanted[i])
            out[i] = (struct lw_bounds){node->worker->logs[topic][i].low,
                                        node->worker->logs[topic][i].high};
    return LW_IO_OK;
}

static void follow(struct lw_broker *broker, enum lw_topic_kind topic, int32_t partition,
                   int64_t offset)
{
    struct lab_cursor *cursor = &node_of(broker)->cursors[topic == LW_TOPIC_STATE][partition];
    LW_ASSERT(!cursor->following && offset >= 0);
    *cursor = (struct lab_cursor){.following = true, .offset = offset};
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
    const struct lab_log *log = &node->worker->logs[topic][partition];
    struct lw_event event = {LW_EVENT_NONE, topic, {.partition = partition}};
    if (!cursor->following || (cursor->at_end && cursor->offset == log->high))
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
        for (size_t p = 0; p < count && outputs.items[i].topic == LW_TOPIC_STATE; p++)
            if (positions[p].partition == outputs.items[i].partition)
                positions[p].state_offset = offset;
    }
    if (!go_on(node, "as it commits", error)) {
        if (lab_random(lab, 2) == 0)
            node->transaction->lands_at_ms =
                lab->now_ms + (int64_t)lab_random(lab, LATE_COMMIT_MAX_MS);
        return LW_IO_FAILED;
    }
    end(lab, node->transaction, LAB_COMMITTED);
    return lab_point(node, "after its commit", error) ? LW_IO_OK : LW_IO_FAILED;
}

const struct lw_broker lab_broker = {
    lab_group_serve, check_partitions, start_producer, committed,   bounds,
    follow,          unfollow,         poll_logs,      last_offset, commit};
