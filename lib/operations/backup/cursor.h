/* Reads some topics in rounds. Each round goes from the end of the last to the present end. */
#pragma once

#include "kafka/reader.h"
#include "operations/call.h"

struct cursor {
    struct lw_reader_source *sources; /* After the first round, one for each partition. */
    size_t *topics;                   /* For each source, the number of its topic. */
    size_t count;
    bool *lost_start; /* For each topic, after a round: retention has taken some of it. */
    size_t topic_count;
};

/* False stops the round, and must have set the call's failure. */
typedef bool cursor_taker(void *context, size_t topic, const struct lw_reader_record *record);

/* Starts at the beginning or at the end of these topics, which are numbered in this order. */
struct cursor cursor_on(struct lw_call *call, struct lw_names topics, enum lw_reader_from from);

/* After its first round, a copy that moves on by itself. */
struct cursor cursor_copy(struct lw_call *call, const struct cursor *cursor);

/* Reads one round. The taker may be NULL for a cursor that starts at the end. */
bool cursor_read(struct lw_call *call, struct cursor *cursor, cursor_taker *take, void *context);
