/* The record that ends each transaction's part of a state partition. */
#pragma once

#include "decision/table.h"

#define LW_PROGRESS_KEY "$progress"

static inline struct lw_bytes lw_progress_pack(struct lw_arena *arena, const Progress *progress)
{
    Row *row = LW_NEW(arena, Row);
    row->format = LW_ROW_FORMAT;
    row->value = lw_message_field(lw_message_pack(arena, progress));
    return lw_message_pack(arena, row);
}
