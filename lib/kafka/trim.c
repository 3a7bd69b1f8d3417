/* It asks to delete only where there is something to delete, since that needs an ACL of its own. */
#include "kafka/trim.h"

#include "base/checked.h"
#include "base/clock.h"

enum {
    DAY_MS = 24 * 60 * 60 * 1000,
    WAIT_MS = 1000,
};

bool lw_trim_commands(rd_kafka_t *kafka, const struct lw_settings *settings, const char *topic,
                      const int64_t *decided, int32_t partition_count, struct lw_error *error)
{
    struct lw_settings hasty = *settings;
    hasty.connect_timeout_ms = WAIT_MS;
    int64_t kept_from_ms = lw_clock_wall_ms() - settings->commands_retention_days * DAY_MS;
    rd_kafka_topic_partition_list_t *firsts = rd_kafka_topic_partition_list_new(partition_count);
    rd_kafka_topic_partition_list_t *kept = rd_kafka_topic_partition_list_new(partition_count);
    for (int32_t i = 0; i < partition_count; i++) {
        if (decided[i] < 0)
            continue;
        rd_kafka_topic_partition_list_add(firsts, topic, i)->offset = RD_KAFKA_OFFSET_BEGINNING;
        rd_kafka_topic_partition_list_add(kept, topic, i)->offset =
            LW_MAX(kept_from_ms, (int64_t)0);
    }
    bool ok = lw_admin_offsets(kafka, &hasty, firsts, error) &&
              lw_admin_offsets(kafka, &hasty, kept, error);
    rd_kafka_topic_partition_list_t *below = rd_kafka_topic_partition_list_new(partition_count);
    for (int i = 0; ok && i < kept->cnt; i++) {
        int32_t partition = kept->elems[i].partition;
        int64_t young = kept->elems[i].offset;
        int64_t offset = young >= 0 ? LW_MIN(young, decided[partition]) : decided[partition];
        if (offset > firsts->elems[i].offset)
            rd_kafka_topic_partition_list_add(below, topic, partition)->offset = offset;
    }
    ok = ok && (below->cnt == 0 || lw_admin_delete_records(kafka, &hasty, below, error));
    rd_kafka_topic_partition_list_destroy(firsts);
    rd_kafka_topic_partition_list_destroy(kept);
    rd_kafka_topic_partition_list_destroy(below);
    return ok;
}
