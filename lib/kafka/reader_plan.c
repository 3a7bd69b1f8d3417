/*
 * A position moves backwards only on proof that the log was recreated or truncated since it was
 * taken.
 */
#include "kafka/reader_plan.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/checked.h"
#include "base/clock.h"
#include "base/text.h"
#include "base/topic.h"
#include "kafka/leaders.h"

enum {
    /* Whoever follows a log has other work, and asks again. */
    REPLAN_WAIT_MS = 500
};

/* What the true leaders say of one partition. */
struct log {
    int64_t first;
    int64_t end;
    int64_t at_time; /* The first record from the time asked on, or negative if there is none. */
};

static bool list_partitions(struct lw_reader_plan *plan, rd_kafka_t *admin, size_t index,
                            struct lw_error *error)
{
    const struct lw_reader_source *source = &plan->sources[index];
    struct lw_topic_layout layout;
    bool found = (source->optional ? lw_admin_layout : lw_admin_require)(
        admin, plan->settings, source->topic, &layout, error);
    if (!found || (source->optional && !layout.led))
        return source->optional && (found || layout.denied);
    int32_t first = 0;
    if (source->partitions == LW_PARTITIONS_ONE)
        first = source->partition;
    if (source->partitions == LW_PARTITIONS_OF_KEY)
        first = lw_topic_partition(lw_text_bytes(source->key), layout.partitions);
    if (first < 0 || first >= layout.partitions)
        return lw_error_set(error, "%s has no partition %d.", source->topic, first);
    int32_t end = source->partitions == LW_PARTITIONS_ALL ? layout.partitions : first + 1;
    struct lw_reader_position at = {.source = index,
                                    .partition_count = layout.partitions,
                                    .topic = lw_text_copy(plan->arena, source->topic)};
    if (source->from == LW_FROM_OFFSET) {
        at.next_offset = source->at;
        at.previous_ms = source->previous_ms;
    }
    for (at.partition = first; at.partition < end; at.partition++)
        LW_APPEND(plan->arena, plan->positions, plan->count, at);
    return true;
}

static rd_kafka_topic_partition_list_t *list_of(const struct lw_reader_plan *plan, int64_t mark)
{
    rd_kafka_topic_partition_list_t *list = rd_kafka_topic_partition_list_new((int)plan->count);
    for (const struct lw_reader_position *at = plan->positions; at < plan->positions + plan->count;
         at++)
        rd_kafka_topic_partition_list_add(list, at->topic, at->partition)->offset = mark;
    return list;
}

/* The time to ask about: where to start, or just after the log is known to have had records. */
static int64_t time_of(const struct lw_reader_plan *plan, const struct lw_reader_position *at)
{
    const struct lw_reader_source *source = &plan->sources[at->source];
    if (plan->made_at_ms == 0 && source->from == LW_FROM_TIME)
        return LW_MAX(source->at, 0);
    int64_t known_ms =
        at->previous_ms > 0 ? at->previous_ms : LW_MAX(plan->made_at_ms, source->read_at_ms);
    return known_ms > 0 ? known_ms + 1 : RD_KAFKA_OFFSET_END;
}

static bool look_up(const struct lw_reader_plan *plan, rd_kafka_t *kafka, struct log *logs,
                    struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *firsts = list_of(plan, RD_KAFKA_OFFSET_BEGINNING);
    rd_kafka_topic_partition_list_t *ends = list_of(plan, RD_KAFKA_OFFSET_END);
    rd_kafka_topic_partition_list_t *times = list_of(plan, RD_KAFKA_OFFSET_END);
    bool timed = false;
    for (size_t i = 0; i < plan->count; i++)
        timed |= (times->elems[i].offset = time_of(plan, &plan->positions[i])) >= 0;
    bool found = lw_admin_offsets(kafka, plan->settings, firsts, error) &&
                 lw_admin_offsets(kafka, plan->settings, ends, error) &&
                 (!timed || lw_admin_offsets(kafka, plan->settings, times, error));
    for (size_t i = 0; i < plan->count; i++)
        logs[i] =
            (struct log){firsts->elems[i].offset, ends->elems[i].offset,
                         time_of(plan, &plan->positions[i]) >= 0 ? times->elems[i].offset : -1};
    rd_kafka_topic_partition_list_destroy(firsts);
    rd_kafka_topic_partition_list_destroy(ends);
    rd_kafka_topic_partition_list_destroy(times);
    return found;
}

/* With no time to wait, it takes the word of whichever broker answers. */
static bool survey(struct lw_reader_plan *plan, rd_kafka_t *admin, int64_t wait_ms,
                   struct log *logs, struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *list =
        wait_ms > 0 ? list_of(plan, 0) : rd_kafka_topic_partition_list_new(0);
    struct lw_leaders leaders;
    bool found = lw_leaders_confirm(&leaders, admin, plan->settings, list, wait_ms, error) &&
                 look_up(plan, leaders.kafka, logs, error);
    if (found && !lw_text_equal(leaders.brokers, plan->brokers))
        plan->brokers = lw_text_copy(plan->arena, leaders.brokers);
    lw_leaders_close(&leaders);
    rd_kafka_topic_partition_list_destroy(list);
    return found;
}

/* Clocks differ, so a first record that seems too new is no proof. The last one read is. */
static bool has_previous_record(const struct lw_reader_plan *plan,
                                const struct lw_reader_position *at, bool *has,
                                struct lw_error *error)
{
    struct lw_reader_source previous = {.topic = at->topic,
                                        .partitions = LW_PARTITIONS_ONE,
                                        .partition = at->partition,
                                        .from = LW_FROM_OFFSET,
                                        .at = at->next_offset - 1};
    struct lw_reader *reader = lw_reader_open(plan->settings, plan->client_id, &previous, 1, error);
    if (reader == NULL)
        return false;
    struct lw_reader_record record;
    enum lw_reader_status status = lw_reader_next_to_end(reader, &record, error);
    *has = status == LW_READER_RECORD && record.offset == previous.at &&
           record.timestamp_ms == at->previous_ms;
    lw_reader_close(reader);
    return status != LW_READER_FAILED;
}

/* Moves a position that was taken earlier to where it belongs in the log as it is now. */
static enum lw_reader_replan place(const struct lw_reader_plan *plan, struct lw_reader_position *at,
                                   struct log log, struct lw_error *error)
{
    bool begins_later = log.at_time == log.first && log.first < at->next_offset;
    bool may_go_back = plan->sources[at->source].survives_recreation;
    /* To refuse loses nothing, so the clocks' word is enough for that. */
    bool same = at->next_offset <= log.end && (may_go_back || at->previous_ms > 0 || !begins_later);
    if (same && begins_later && at->previous_ms > 0 && !has_previous_record(plan, at, &same, error))
        return LW_REPLAN_LATER;
    if (same && at->next_offset >= log.first)
        return LW_REPLAN_DONE;
    if (!same && !may_go_back) {
        lw_error_set(error,
                     "%s/%d is %s when it was last read, up to offset %" PRId64
                     ". The topic was deleted and made again, or Kafka has lost records.",
                     at->topic, at->partition,
                     at->next_offset > log.end ? "shorter than" : "not the log that it was",
                     at->next_offset);
        return LW_REPLAN_REFUSED;
    }
    /* A log that has only lost its tail holds what was read already. */
    int64_t next_offset = same || begins_later ? log.first : log.end;
    lw_log(LW_LOG_WARNING, "Partition %d of %s %s offset %" PRId64 ". Reading on from %" PRId64 ".",
           at->partition, at->topic, same ? "no longer has" : "was made again after it was read to",
           at->next_offset, next_offset);
    at->first_offset = log.first;
    at->next_offset = next_offset;
    at->previous_ms = 0;
    at->recreations += !same;
    if (!same)
        at->end_offset = log.end;
    return LW_REPLAN_DONE;
}

static bool begin(const struct lw_reader_plan *plan, struct lw_reader_position *at, struct log log,
                  struct lw_error *error)
{
    enum lw_reader_from from = plan->sources[at->source].from;
    at->first_offset = log.first;
    at->end_offset = log.end;
    if (from == LW_FROM_OFFSET)
        return place(plan, at, log, error) == LW_REPLAN_DONE;
    at->next_offset = from == LW_FROM_START ? log.first : log.end;
    if (from == LW_FROM_TIME && log.at_time >= 0)
        at->next_offset = LW_MIN(log.at_time, log.end);
    return true;
}

bool lw_reader_plan_make(struct lw_reader_plan *plan, const struct lw_reader_source *sources,
                         size_t source_count, struct lw_error *error)
{
    rd_kafka_t *admin = lw_admin_open(plan->settings, plan->client_id, error);
    if (admin == NULL)
        return false;
    plan->sources = LW_ALLOC(plan->arena, struct lw_reader_source, source_count);
    plan->brokers = plan->settings->brokers;
    /* One who waits for an answer loses nothing by starting at an end that is too early. */
    int64_t wait_ms = 0;
    bool made = true;
    for (size_t i = 0; i < source_count && made; i++) {
        plan->sources[i] = sources[i];
        made = list_partitions(plan, admin, i, error);
        if (sources[i].from != LW_FROM_END || sources[i].survives_recreation)
            wait_ms = LW_LEADERS_PATIENCE_MS;
    }
    struct log *logs = LW_ALLOC(plan->arena, struct log, plan->count);
    made = made && (plan->count == 0 || survey(plan, admin, wait_ms, logs, error));
    rd_kafka_destroy(admin);
    for (size_t i = 0; i < plan->count && made; i++)
        made = begin(plan, &plan->positions[i], logs[i], error);
    plan->made_at_ms = lw_clock_wall_ms();
    return made;
}

enum lw_reader_replan lw_reader_plan_again(struct lw_reader_plan *plan, struct lw_error *error)
{
    const struct lw_settings *settings = plan->settings;
    struct lw_settings hasty = *settings;
    hasty.connect_timeout_ms = LW_MIN(settings->connect_timeout_ms, (int64_t)REPLAN_WAIT_MS * 4);
    rd_kafka_t *admin = lw_admin_open(settings, plan->client_id, error);
    if (admin == NULL)
        return LW_REPLAN_LATER;
    struct log *logs = lw_calloc(plan->count, sizeof *logs);
    plan->settings = &hasty;
    enum lw_reader_replan outcome =
        survey(plan, admin, REPLAN_WAIT_MS, logs, error) ? LW_REPLAN_DONE : LW_REPLAN_LATER;
    plan->settings = settings;
    rd_kafka_destroy(admin);
    for (size_t i = 0; i < plan->count && outcome == LW_REPLAN_DONE; i++)
        outcome = place(plan, &plan->positions[i], logs[i], error);
    free(logs);
    return outcome;
}
