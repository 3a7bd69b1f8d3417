/* Finds the last progress record of a state partition, reading no more of its tail than it must. */
#include "kafka/recorded.h"

#include "base/text.h"
#include "kafka/leaders.h"
#include "kafka/reader.h"
#include "runtime/progress.h"

enum {
    TAIL_GROWTH = 32,
};

/* 0 if it is no progress record. */
static int32_t count_in(const struct lw_reader_record *record)
{
    if (record->value.data == NULL || record->key.size != strlen(LW_PROGRESS_KEY) ||
        memcmp(record->key.data, LW_PROGRESS_KEY, record->key.size) != 0)
        return 0;
    struct lw_arena arena = {0};
    const Row *row = LW_UNPACK(&arena, Row, record->value);
    const Progress *progress =
        row != NULL ? LW_UNPACK(&arena, Progress, lw_message_bytes(row->value)) : NULL;
    int32_t count = progress != NULL ? progress->partition_count : 0;
    lw_arena_deinit(&arena);
    return count;
}

static bool read_tail(const struct lw_settings *settings, const struct lw_reader_source *tail,
                      int32_t *count, struct lw_error *error)
{
    struct lw_reader *reader = lw_reader_open(settings, "lootworks-topics", tail, 1, error);
    if (reader == NULL)
        return false;
    struct lw_reader_record record;
    enum lw_reader_status status = LW_READER_IDLE;
    while (*count == 0 &&
           (status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD)
        *count = count_in(&record);
    lw_reader_close(reader);
    return status != LW_READER_FAILED;
}

/* The tail may be all markers and aborted records, so it grows until it has a progress record. */
static bool read_count(const struct lw_settings *settings, const rd_kafka_topic_partition_t *end,
                       int32_t *recorded, struct lw_error *error)
{
    struct lw_reader_source tail = {
        .topic = end->topic, .partitions = LW_PARTITIONS_ONE, .partition = end->partition};
    int32_t count = 0;
    int64_t length = 1;
    do {
        length *= TAIL_GROWTH;
        tail.at = end->offset - length;
        tail.from = tail.at > 0 ? LW_FROM_OFFSET : LW_FROM_START;
        if (!read_tail(settings, &tail, &count, error))
            return false;
    } while (count == 0 && tail.at > 0);
    if (count != 0)
        *recorded = count;
    return true;
}

bool lw_recorded_partitions(rd_kafka_t *kafka, const struct lw_settings *settings,
                            const char *state_topic, int32_t partitions, int32_t *recorded,
                            struct lw_error *error)
{
    *recorded = partitions;
    rd_kafka_topic_partition_list_t *ends =
        lw_admin_partitions(state_topic, partitions, RD_KAFKA_OFFSET_END);
    bool ok = lw_leaders_offsets(kafka, settings, ends, error);
    const rd_kafka_topic_partition_t *used = NULL;
    bool any_empty = false;
    for (int i = 0; ok && i < ends->cnt; i++) {
        any_empty = any_empty || ends->elems[i].offset == 0;
        if (used == NULL && ends->elems[i].offset > 0)
            used = &ends->elems[i];
    }
    if (any_empty && used != NULL)
        ok = read_count(settings, used, recorded, error);
    rd_kafka_topic_partition_list_destroy(ends);
    return ok;
}
