/* Where a reader begins and ends in each partition, and where it goes on if its offset is gone. */
#pragma once

#include "kafka/reader.h"

/* The caller sets the first three fields. The rest lives in the arena. */
struct lw_reader_plan {
    struct lw_arena *arena;
    const struct lw_settings *settings;
    const char *client_id;

    struct lw_reader_source *sources;
    struct lw_reader_position *positions;
    size_t count;
    const char *brokers; /* Those to read from. */
    int64_t made_at_ms;
};

bool lw_reader_plan_make(struct lw_reader_plan *plan, const struct lw_reader_source *sources,
                         size_t source_count, struct lw_error *error);

enum lw_reader_replan {
    LW_REPLAN_DONE,
    LW_REPLAN_LATER,   /* Kafka gave no answer that could be believed. Nothing has moved. */
    LW_REPLAN_REFUSED, /* A topic was made again, and its source does not allow for that. */
};

/* Looks at the partitions again, after Kafka has said that it lacks a position's next offset. */
enum lw_reader_replan lw_reader_plan_again(struct lw_reader_plan *plan, struct lw_error *error);
