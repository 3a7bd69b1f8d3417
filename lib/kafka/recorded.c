/* Finds the last progress records of a state topic, reading no more of its tails than it must. */
#include "kafka/recorded.h"

#include "base/text.h"
#include "kafka/leaders.h"
#include "kafka/reader.h"
#include "runtime/progress.h"

enum {
    TAIL_GROWTH = 32,
};

static bool read_tails(struct lw_arena *arena, const struct lw_settings *settings,
                       const struct lw_reader_source *tails, size_t count,
                       struct lw_last_progress *all, struct lw_error *error)
{
    struct lw_reader *reader = lw_reader_open(settings, "lootworks-topics", tails, count, error);
    if (reader == NULL)
        return false;
    struct lw_reader_record record;
    enum lw_reader_status status;
    while ((status = lw_reader_next_to_end(reader, &record, error)) == LW_READER_RECORD)
        if (record.key.size == strlen(LW_PROGRESS_KEY) &&
            memcmp(record.key.data, LW_PROGRESS_KEY, record.key.size) == 0)
            all[record.partition] = (struct lw_last_progress){
                lw_progress_unpack(arena, lw_arena_copy_bytes(arena, record.value)), record.offset};
    lw_reader_close(reader);
    return status != LW_READER_FAILED;
}

/* A tail may be all markers and aborted records, so it grows until it has a progress record. */
static struct lw_last_progress *find_all(struct lw_arena *arena, const struct lw_settings *settings,
                                         const rd_kafka_topic_partition_list_t *ends,
                                         struct lw_error *error)
{
    struct lw_last_progress *all = LW_ALLOC(arena, struct lw_last_progress, (size_t)ends->cnt);
    for (int64_t read = 0, length = TAIL_GROWTH;; read = length, length *= TAIL_GROWTH) {
        struct lw_reader_source *tails = NULL;
        size_t count = 0;
        for (const rd_kafka_topic_partition_t *end = ends->elems; end < ends->elems + ends->cnt;
             end++)
            if (all[end->partition].progress == NULL && end->offset > read)
                LW_APPEND(arena, tails, count,
                          {end->topic, LW_PARTITIONS_ONE, end->partition,
                           .from = end->offset > length ? LW_FROM_OFFSET : LW_FROM_START,
                           .at = end->offset - length});
        if (count == 0)
            return all;
        if (!read_tails(arena, settings, tails, count, all, error))
            return NULL;
    }
}

struct lw_last_progress *lw_recorded_progress(struct lw_arena *arena, rd_kafka_t *kafka,
                                              const struct lw_settings *settings,
                                              const char *state_topic, int32_t partitions,
                                              struct lw_error *error)
{
    rd_kafka_topic_partition_list_t *ends =
        lw_admin_partitions(state_topic, partitions, RD_KAFKA_OFFSET_END);
    struct lw_last_progress *all = lw_leaders_offsets(kafka, settings, ends, error)
                                       ? find_all(arena, settings, ends, error)
                                       : NULL;
    rd_kafka_topic_partition_list_destroy(ends);
    return all;
}

bool lw_recorded_partitions(rd_kafka_t *kafka, const struct lw_settings *settings,
                            const char *state_topic, int32_t partitions, int32_t *recorded,
                            struct lw_error *error)
{
    *recorded = partitions;
    rd_kafka_topic_partition_list_t *ends =
        lw_admin_partitions(state_topic, partitions, RD_KAFKA_OFFSET_END);
    /* An end above 0 is true whoever reports it, so only an empty partition needs a second look. */
    bool ok = lw_admin_offsets(kafka, settings, ends, error);
    bool any_empty = false;
    for (int i = 0; ok && i < ends->cnt; i++)
        any_empty = any_empty || ends->elems[i].offset == 0;
    rd_kafka_topic_partition_list_destroy(ends);
    if (!any_empty)
        return ok;
    struct lw_arena arena = {0};
    const struct lw_last_progress *all =
        lw_recorded_progress(&arena, kafka, settings, state_topic, partitions, error);
    for (int32_t i = 0; all != NULL && i < partitions && *recorded == partitions; i++)
        if (all[i].progress != NULL)
            *recorded = all[i].progress->partition_count;
    lw_arena_deinit(&arena);
    return all != NULL;
}
