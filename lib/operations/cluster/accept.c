/* Tells each partition of a worker to accept its recreated topics, and waits until it has. */
#include "operations/cluster/accept.h"

#include "base/clock.h"
#include "kafka/writer.h"
#include "operations/cluster/topic_history.h"
#include "operations/workers.h"
#include "runtime/progress.h"

enum {
    PATIENCE_MS = 30000,
    LOOK_EVERY_MS = 200,
};

static bool is_settled(const struct history *history)
{
    LW_EACH_DATED_TOPIC(kind)
    if (history->fates[kind] != HISTORY_SAME)
        return false;
    return true;
}

static bool tell_partitions(const struct lw_settings *settings, const struct history *history,
                            struct lw_error *error)
{
    struct lw_writer *writer = lw_writer_open(
        settings, &(struct lw_writer_options){.client_id = "lootworks-accept"}, error);
    struct lw_writer_record record = {history->topics[LW_TOPIC_COMMANDS],
                                      lw_text_bytes(LW_TICK_KEY), lw_text_bytes(LW_ACCEPT_VALUE),
                                      .to_partition = true};
    bool ok = writer != NULL && lw_writer_prepare(writer, record.topic, error);
    for (; ok && record.partition < history->partition_count; record.partition++)
        ok = lw_writer_send(writer, &record, error);
    ok = ok && lw_writer_flush(writer, error);
    lw_writer_close(writer);
    return ok;
}

static bool accept_with(struct lw_call *call, rd_kafka_t *kafka, const char *worker,
                        struct lw_names *accepted, struct lw_error *error)
{
    struct history found;
    if (!history_read(call->arena, kafka, call->session->settings, worker, &found, error) ||
        !history_require(call->arena, &found, LW_TOPIC_STATE, error) ||
        (!is_settled(&found) && !tell_partitions(call->session->settings, &found, error)))
        return false;
    int64_t deadline_ms = lw_clock_monotonic_ms() + PATIENCE_MS;
    for (struct history now = found; !is_settled(&now);) {
        if (lw_clock_left_ms(deadline_ms) == 0)
            return lw_error_set(
                error, "The %s worker has not answered. It will accept them once it runs.", worker);
        lw_clock_sleep_ms(LOOK_EVERY_MS);
        if (!history_read(call->arena, kafka, call->session->settings, worker, &now, error))
            return false;
    }
    LW_EACH_DATED_TOPIC(kind)
    if (found.fates[kind] != HISTORY_SAME)
        LW_APPEND(call->arena, accepted->items, accepted->count, found.topics[kind]);
    return true;
}

bool lw_topics_accept(struct lw_call *call, const char *worker, struct lw_names *accepted)
{
    *accepted = (struct lw_names){0};
    rd_kafka_t *kafka = lw_call_kafka(call);
    if (kafka == NULL)
        return false;
    struct lw_error error;
    bool ok = accept_with(call, kafka, worker, accepted, &error);
    rd_kafka_destroy(kafka);
    return ok || lw_fail_unavailable(call, &error);
}
