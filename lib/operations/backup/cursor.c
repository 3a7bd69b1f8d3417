/* A reader takes the partitions' ends as it opens, so each round has a reader of its own. */
#include "operations/backup/cursor.h"

struct cursor cursor_on(struct lw_call *call, struct lw_names topics, enum lw_reader_from from)
{
    struct cursor cursor = {
        .sources = LW_ALLOC(call->arena, struct lw_reader_source, topics.count),
        .topics = LW_ALLOC(call->arena, size_t, topics.count),
        .count = topics.count,
        .lost_start = LW_ALLOC(call->arena, bool, topics.count),
        .topic_count = topics.count,
    };
    for (size_t i = 0; i < topics.count; i++) {
        cursor.sources[i] = (struct lw_reader_source){.topic = topics.items[i], .from = from};
        cursor.topics[i] = i;
    }
    return cursor;
}

struct cursor cursor_copy(struct lw_call *call, const struct cursor *cursor)
{
    struct cursor copy = *cursor;
    copy.sources = LW_ALLOC(call->arena, struct lw_reader_source, cursor->count);
    memcpy(copy.sources, cursor->sources, cursor->count * sizeof *copy.sources);
    return copy;
}

static void move_to_ends(struct lw_call *call, struct cursor *cursor,
                         const struct lw_reader *reader)
{
    const struct cursor before = *cursor;
    const struct lw_reader_position *positions = lw_reader_positions(reader, &cursor->count);
    cursor->sources = LW_ALLOC(call->arena, struct lw_reader_source, cursor->count);
    cursor->topics = LW_ALLOC(call->arena, size_t, cursor->count);
    for (size_t i = 0; i < cursor->count; i++) {
        const struct lw_reader_position *at = &positions[i];
        cursor->topics[i] = before.topics[at->source];
        cursor->lost_start[cursor->topics[i]] |= at->first_offset > 0;
        cursor->sources[i] = (struct lw_reader_source){
            .topic = before.sources[at->source].topic,
            .partitions = LW_PARTITIONS_ONE,
            .partition = at->partition,
            .from = LW_FROM_OFFSET,
            .at = at->end_offset,
        };
    }
}

bool cursor_read(struct lw_call *call, struct cursor *cursor, cursor_taker *take, void *context)
{
    struct lw_error error;
    struct lw_reader *reader = lw_reader_open(call->session->settings, "lootworks-backup",
                                              cursor->sources, cursor->count, &error);
    if (reader == NULL)
        return lw_fail_unavailable(call, &error);
    enum lw_reader_status status = LW_READER_IDLE;
    struct lw_reader_record record;
    bool ok = true;
    while (ok && take != NULL &&
           (status = lw_reader_next_to_end(reader, &record, &error)) == LW_READER_RECORD)
        ok = take(context, cursor->topics[record.source], &record);
    move_to_ends(call, cursor, reader);
    lw_reader_close(reader);
    return ok && (status != LW_READER_FAILED || lw_fail_unavailable(call, &error));
}
