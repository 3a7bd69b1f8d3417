/* A partition's progress record as it is stored, in the state topic and in Redis. */
#pragma once

#include "decision/table.h"

#define LW_PROGRESS_KEY "$progress"

/* NULL if the value is no progress record. */
static inline Progress *lw_progress_unpack(struct lw_arena *arena, struct lw_bytes value)
{
    const Row *row = value.data != NULL ? LW_UNPACK(arena, Row, value) : NULL;
    return row != NULL ? LW_UNPACK(arena, Progress, lw_message_bytes(row->value)) : NULL;
}
