/* The record that ends each transaction's part of a state partition. */
#pragma once

#include "base/topic.h"
#include "decision/progress_record.h"

static inline struct lw_bytes lw_progress_pack(struct lw_arena *arena, const Progress *progress)
{
    Row *row = LW_NEW(arena, Row);
    bool needs_format_2 = progress->has_realms || progress->has_watermarks;
    row->format = needs_format_2 ? LW_ROW_FORMAT : LW_ROW_FORMAT_SHARED;
    row->value = lw_message_field(lw_message_pack(arena, progress));
    return lw_message_pack(arena, row);
}

/*
 * The value of the command with which an operator accepts recreated topics. It has the same key as
 * a tick.
 */
#define LW_ACCEPT_VALUE "accept"

/* The command, result and audit topics, which come first among the kinds. */
#define LW_EACH_DATED_TOPIC(kind) \
    for (enum lw_topic_kind kind = LW_TOPIC_COMMANDS; (kind) <= LW_TOPIC_AUDIT; (kind)++)

/* What a progress record knows of one of those topics. See state.proto. */
struct lw_topic_date {
    int64_t *born_by_ms;
    int32_t *partition; /* NULL for the commands, where it is the progress record's own. */
    int64_t *recreated_at_ms;
};

static inline struct lw_topic_date lw_progress_date(Progress *progress, enum lw_topic_kind kind)
{
    if (kind == LW_TOPIC_COMMANDS)
        return (struct lw_topic_date){&progress->commands_born_by_ms, NULL,
                                      &progress->commands_recreated_at_ms};
    if (kind == LW_TOPIC_RESULTS)
        return (struct lw_topic_date){&progress->results_born_by_ms, &progress->results_partition,
                                      &progress->results_recreated_at_ms};
    return (struct lw_topic_date){&progress->audit_born_by_ms, &progress->audit_partition,
                                  &progress->audit_recreated_at_ms};
}
