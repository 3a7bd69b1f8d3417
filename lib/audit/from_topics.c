/* Reads events from the audit topics, up to where they ended at the start. */
#include <inttypes.h>

#include "audit/event.h"
#include "audit/snapshot.h"
#include "audit/sources.h"
#include "base/topic.h"
#include "game/contracts.h"
#include "kafka/admin.h"
#include "kafka/reader.h"

struct plan {
    struct lw_reader_source *sources;
    const char **workers; /* For each source. */
    size_t count;
    size_t topic_count;
};

const char *audit_partition_name(struct lw_arena *arena, const char *topic, int32_t partition)
{
    return lw_text_format(arena, "%s/%d", topic, partition);
}

bool audit_query_needs_partition(const struct audit_query *query, const char *worker,
                                 int32_t partition, int32_t partition_count)
{
    if (query->player != NULL && !event_worker_serves_others(worker))
        return lw_topic_partition(lw_text_bytes(query->player), partition_count) == partition;
    return true;
}

static const int64_t *offset_of(struct audit_log *log, const char *topic, int32_t partition)
{
    const struct lw_map *offsets = log->query.offsets;
    return offsets != NULL
               ? lw_map_get(offsets, audit_partition_name(&log->arena, topic, partition))
               : NULL;
}

static void plan_topic(struct audit_log *log, struct plan *plan, const char *worker,
                       const char *topic, int32_t partition_count)
{
    const struct audit_query *query = &log->query;
    plan->topic_count++;
    for (int32_t partition = 0; partition < partition_count; partition++) {
        if (!audit_query_needs_partition(query, worker, partition, partition_count))
            continue;
        const int64_t *offset = offset_of(log, topic, partition);
        enum lw_reader_from from = query->from_ms > 0 ? LW_FROM_TIME : LW_FROM_START;
        struct lw_reader_source source = {
            .topic = topic,
            .partitions = LW_PARTITIONS_ONE,
            .partition = partition,
            .from = offset != NULL ? LW_FROM_OFFSET : from,
            .at = offset != NULL ? *offset : query->from_ms - AUDIT_CLOCK_SLACK_MS,
            .read_at_ms = offset != NULL ? query->offsets_read_at_ms : 0,
        };
        size_t count = plan->count;
        LW_APPEND(&log->lasting, plan->workers, count, worker);
        LW_APPEND(&log->lasting, plan->sources, plan->count, source);
    }
}

bool audit_fail_no_topic(struct lw_error *error, const char *topic)
{
    return lw_error_set(error,
                        "There is no audit topic, such as %s. Check the prefix, or run "
                        "`lootworks topics create`.",
                        topic);
}

/* A network need not run every worker, so a missing topic is no failure unless all are. */
static bool plan_topics(struct audit_log *log, rd_kafka_t *admin, struct plan *plan,
                        struct lw_error *error)
{
    const struct lw_settings *settings = store_settings(log->query.store);
    struct lw_topic_layout layout;
    const char *topic = NULL;
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++) {
        const char *worker = lw_contracts[i]->name;
        if (!audit_query_takes_worker(&log->query, worker))
            continue;
        topic = lw_topic_name(&log->lasting, settings->prefix, worker, LW_TOPIC_AUDIT);
        if (!lw_admin_layout(admin, settings, topic, &layout, error))
            return false;
        if (layout.partitions > 0)
            plan_topic(log, plan, worker, topic, layout.partitions);
        else
            LW_APPEND(&log->lasting, log->missing.items, log->missing.count, topic);
    }
    return plan->topic_count > 0 || audit_fail_no_topic(error, topic);
}

static void check_start(struct audit_log *log, const struct lw_reader_position *position)
{
    const int64_t *offset = offset_of(log, position->topic, position->partition);
    log->start_expired |= position->next_offset > 0;
    if (offset != NULL && *offset < position->first_offset)
        LW_APPEND(&log->lasting, log->gaps.items, log->gaps.count,
                  lw_text_format(
                      &log->lasting, "Offsets %" PRId64 " to %" PRId64 " of %s/%d expired unread.",
                      *offset, position->first_offset - 1, position->topic, position->partition));
}

void audit_topics_open(struct audit_log *log)
{
    const struct lw_settings *settings = store_settings(log->query.store);
    struct lw_error error;
    struct plan plan = {0};
    rd_kafka_t *admin = lw_admin_open(settings, AUDIT_CLIENT_ID, &error);
    bool planned = admin != NULL && plan_topics(log, admin, &plan, &error);
    if (admin != NULL)
        rd_kafka_destroy(admin);
    if (planned)
        log->reader = lw_reader_open(settings, AUDIT_CLIENT_ID, plan.sources, plan.count, &error);
    if (log->reader == NULL) {
        audit_log_fail(log, "%s", error.text);
        return;
    }
    log->source_workers = plan.workers;
    log->looked_back = LW_ALLOC(&log->lasting, bool, plan.count);
    size_t count;
    const struct lw_reader_position *positions = lw_reader_positions(log->reader, &count);
    for (size_t i = 0; i < count && !log->failed; i++)
        check_start(log, &positions[i]);
}

const AuditEvent *audit_record_decode(struct lw_arena *arena, const char *worker,
                                      const struct lw_reader_record *record, const char **fault)
{
    const AuditEvent *event = LW_UNPACK(arena, AuditEvent, record->value);
    const char *what;
    if (event == NULL)
        what = "does not decode as an audit event";
    else if (!lw_text_equal(event->worker, worker))
        what = "is not an event of that topic's worker";
    else if (record->key.size == 0 || record->key.size != strlen(event->subject) ||
             memcmp(record->key.data, event->subject, record->key.size) != 0)
        what = "has a key that is not its subject";
    else
        return event;
    *fault = lw_text_format(arena, "Offset %" PRId64 " of %s/%d %s.", record->offset, record->topic,
                            record->partition, what);
    return NULL;
}

static bool lacks_a_table(const struct audit_log *log, const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_rolls; i++) {
        const Roll *roll = event->rolls[i];
        if (roll->table_draw != NULL && roll->table_draw->table == NULL &&
            lw_known_tables_find(&log->tables, roll) == NULL)
            return true;
    }
    return false;
}

/* A read that resumes at an offset has missed the tables of odds that came shortly before it. */
static void look_back(struct audit_log *log, const struct lw_reader_record *until)
{
    struct lw_reader_source source = {.topic = until->topic,
                                      .partitions = LW_PARTITIONS_ONE,
                                      .partition = until->partition,
                                      .from = LW_FROM_TIME,
                                      .at = until->timestamp_ms - AUDIT_CLOCK_SLACK_MS};
    struct lw_error error;
    struct lw_reader *reader =
        lw_reader_open(store_settings(log->query.store), AUDIT_CLIENT_ID, &source, 1, &error);
    enum lw_reader_status status = LW_READER_FAILED;
    struct lw_arena scratch = {0};
    struct lw_reader_record record;
    while (reader != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD &&
           record.offset < until->offset) {
        const AuditEvent *event = LW_UNPACK(&scratch, AuditEvent, record.value);
        if (event != NULL)
            (void)lw_known_tables_learn(&log->tables, &scratch, event);
        lw_arena_reset(&scratch);
    }
    if (status == LW_READER_FAILED)
        audit_log_fail(log, "%s", error.text);
    lw_arena_deinit(&scratch);
    lw_reader_close(reader);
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

    const char *fault = NULL;
    *event = audit_record_decode(&log->arena, log->source_workers[record.source], &record, &fault);
    if (*event == NULL)
        audit_log_reject(log, "%s", fault);
    else if (log->query.offsets != NULL && !log->looked_back[record.source] &&
             lacks_a_table(log, *event)) {
        log->looked_back[record.source] = true;
        look_back(log, &record);
    }
    return !log->failed;
}
