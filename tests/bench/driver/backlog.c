/*
 * backlog workload= players= first= events= pids=
 *
 * Writes the commands in one transaction, so that a warm program meets them all at once and the
 * writing does not compete with it. Measures from that commit until the group has passed them.
 */
#include "tests/bench/driver/driver.h"

enum {
    LOOK_EVERY_MS = 20
};

static rd_kafka_t *open_observer(struct driver *driver, const struct lw_contract *worker)
{
    rd_kafka_conf_t *conf =
        lw_kafka_conf_new(&driver->settings, RD_KAFKA_CONSUMER, "bench", &driver->error);
    require(driver, conf != NULL);
    lw_kafka_conf_set(
        conf, "group.id",
        lw_text_format(&driver->arena, "%s.%s", driver->settings.prefix, worker->name));
    /* It sees only committed offsets all the same, but does not wait for an open transaction. */
    lw_kafka_conf_set(conf, "isolation.level", "read_uncommitted");
    rd_kafka_t *observer = lw_kafka_open(RD_KAFKA_CONSUMER, conf, &driver->error);
    require(driver, observer != NULL);
    return observer;
}

static int64_t lag(rd_kafka_t *observer, const char *commands, const struct sender *sender)
{
    rd_kafka_topic_partition_list_t *list =
        lw_admin_partitions(commands, sender->partition_count, RD_KAFKA_OFFSET_INVALID);
    rd_kafka_resp_err_t code = rd_kafka_committed(observer, list, STUCK_MS);
    if (code != RD_KAFKA_RESP_ERR_NO_ERROR)
        fail("cannot read the group's offsets: %s", rd_kafka_err2str(code));
    int64_t left = 0;
    for (int i = 0; i < list->cnt; i++) {
        int64_t behind = sender->ends[list->elems[i].partition] - LW_MAX(list->elems[i].offset, 0);
        left += LW_MAX(behind, 0);
    }
    rd_kafka_topic_partition_list_destroy(list);
    return left;
}

static void await_drain(rd_kafka_t *observer, const char *commands, const struct sender *sender)
{
    int64_t least = INT64_MAX;
    int64_t deadline_ms = 0;
    for (int64_t left; (left = lag(observer, commands, sender)) > 0;) {
        if (left < least)
            deadline_ms = lw_clock_monotonic_ms() + STUCK_MS;
        else if (lw_clock_left_ms(deadline_ms) == 0)
            fail("%s has had %lld commands left for %d s", commands, (long long)left,
                 STUCK_MS / 1000);
        least = left;
        lw_clock_sleep_ms(LOOK_EVERY_MS);
    }
}

void run_backlog(struct driver *driver)
{
    const struct workload *workload = workload_named(option(driver, "workload"));
    const char *commands = topic(driver, workload->worker, LW_TOPIC_COMMANDS);
    int64_t players = number(driver, "players");
    int64_t first = number(driver, "first");
    int64_t end = first + number(driver, "events");
    rd_kafka_t *observer = open_observer(driver, workload->worker);
    struct sender *sender = sender_open(driver, true);
    sender_prepare(sender, workload->worker);

    require_kafka(rd_kafka_init_transactions(sender->kafka, STUCK_MS));
    require_kafka(rd_kafka_begin_transaction(sender->kafka));
    for (int64_t n = first; n < end; n++)
        sender_play(sender, workload, n, players);
    sender_flush(sender);
    lag(observer, commands, sender); /* It connects now, outside the measure. */

    struct meter meter = meter_start(driver);
    require_kafka(rd_kafka_commit_transaction(sender->kafka, STUCK_MS));
    await_drain(observer, commands, sender);
    printf("{");
    meter_print(&meter);
    printf("}\n");
    sender_close(sender);
    rd_kafka_destroy(observer);
}
