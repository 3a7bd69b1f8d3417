/* Reads events from the audit topics, up to where they ended at the start. */
#include <inttypes.h>

#include "base/topic.h"
#include "cli/audit/event.h"
#include "cli/audit/sources.h"
#include "game/contracts.h"

#define CLIENT_ID "lootworks-audit"

enum {
    /* Kafka finds records by its own timestamps, which another clock wrote than the event's. */
    CLOCK_SLACK_MS = 60 * 60 * 1000,
};

struct plan {
    struct lw_reader_source *sources;
    const char **workers;
    size_t count;
};

const char *audit_partition_name(struct lw_arena *arena, const struct lw_reader_position *position)
{
    return lw_text_format(arena, "%s/%d", position->topic, position->partition);
}

static void add_source(struct lw_arena *arena, struct plan *plan, const char *worker,
                       struct lw_reader_source source)
{
    size_t count = plan->count;
    LW_APPEND(arena, plan->workers, count, worker);
    LW_APPEND(arena, plan->sources, plan->count, source);
}

static void open_reader(struct audit_log *log, struct plan plan)
{
    struct lw_error error;
    lw_reader_close(log->reader);
    log->source_workers = plan.workers;
    log->reader = lw_reader_open(log->call->settings, CLIENT_ID, plan.sources, plan.count, &error);
    if (log->reader == NULL)
        audit_log_fail(log, "%s", error.text);
}

static struct plan plan_topics(const struct audit_log *log, bool only_to_look)
{
    struct cli_call *call = log->call;
    const struct audit_query *query = &log->query;
    struct plan plan = {0};
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const char *worker = lw_contracts[i]->name;
        bool by_player = query->player != NULL && !event_worker_serves_others(worker);
        struct lw_reader_source source = {
            .topic = lw_topic_name(call->arena, call->settings->prefix, worker, LW_TOPIC_AUDIT),
            .partitions = by_player ? LW_PARTITIONS_OF_KEY : LW_PARTITIONS_ALL,
            .key = query->player,
            .from = query->from_ms > 0 ? LW_FROM_TIME : LW_FROM_START,
            .at = query->from_ms - CLOCK_SLACK_MS,
        };
        if (only_to_look)
            source.from = LW_FROM_END;
        if (audit_query_takes_worker(query, worker))
            add_source(call->arena, &plan, worker, source);
    }
    return plan;
}

static bool holds_a_subject(const struct lw_map *subjects, const struct lw_reader_position *all,
                            size_t count, const struct lw_reader_position *position)
{
    int32_t partition_count = 0;
    for (size_t i = 0; i < count; i++)
        partition_count += all[i].source == position->source;
    for (size_t i = 0; i < subjects->count; i++)
        if (lw_topic_partition(lw_text_bytes(subjects->entries[i].key), partition_count) ==
            position->partition)
            return true;
    return false;
}

static int64_t resuming_offset(struct audit_log *log, const struct lw_reader_position *position)
{
    const char *name = audit_partition_name(&log->arena, position);
    const int64_t *offset = lw_map_get(log->query.offsets, name);
    if (offset == NULL || *offset > position->end_offset) {
        audit_log_fail(log, "%s is not the log that the export was read from. Start a new export.",
                       name);
        return 0;
    }
    if (*offset >= position->first_offset)
        return *offset;
    cli_fail(log->call,
             "Offsets %" PRId64 " to %" PRId64 " of %s expired before they were exported.", *offset,
             position->first_offset - 1, name);
    return position->first_offset;
}

/* The open reader has only looked at which partitions there are. */
static struct plan plan_partitions(struct audit_log *log, struct plan topics)
{
    const struct audit_query *query = &log->query;
    struct plan plan = {0};
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(log->reader, &count);
    for (size_t i = 0; i < count && !log->failed; i++) {
        const struct lw_reader_position *position = &positions[i];
        if (query->subjects != NULL &&
            !holds_a_subject(query->subjects, positions, count, position))
            continue;
        struct lw_reader_source source = topics.sources[position->source];
        source.partitions = LW_PARTITIONS_ONE;
        source.partition = position->partition;
        if (query->offsets != NULL) {
            source.from = LW_FROM_OFFSET;
            source.at = resuming_offset(log, position);
        }
        add_source(log->call->arena, &plan, topics.workers[position->source], source);
    }
    return plan;
}

void audit_topics_open(struct audit_log *log)
{
    bool by_partition = log->query.subjects != NULL || log->query.offsets != NULL;
    open_reader(log, plan_topics(log, by_partition));
    if (by_partition && !log->failed) {
        struct plan plan = plan_partitions(log, plan_topics(log, false));
        if (!log->failed)
            open_reader(log, plan);
    }
    size_t count = 0;
    const struct lw_reader_position *positions =
        log->failed ? NULL : lw_reader_positions(log->reader, &count);
    for (size_t i = 0; i < count; i++)
        log->start_expired |= positions[i].next_offset > 0;
}

bool audit_topics_next(struct audit_log *log, const AuditEvent **event)
{
    struct lw_reader_record record;
    struct lw_error error;
    enum lw_reader_status status = lw_reader_next_to_end(log->reader, &record, &error);
    if (status == LW_READER_FAILED)
        audit_log_fail(log, "%s", error.text);
    if (status != LW_READER_RECORD)
        return false;

    const AuditEvent *read = LW_UNPACK(&log->arena, AuditEvent, record.value);
    const char *fault = NULL;
    if (read == NULL)
        fault = "does not decode as an audit event";
    else if (!lw_text_equal(read->worker, log->source_workers[record.source]))
        fault = "is not an event of that topic's worker";
    else if (record.key.size == 0 || record.key.size != strlen(read->subject) ||
             memcmp(record.key.data, read->subject, record.key.size) != 0)
        fault = "has a key that is not its subject";
    if (fault == NULL)
        *event = read;
    else
        audit_log_reject(log, "Offset %" PRId64 " of %s/%d %s.", record.offset, record.topic,
                         record.partition, fault);
    return true;
}
