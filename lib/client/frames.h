/* The journal's bytes: a head, then checksummed frames. docs/client.md gives the format. */
#pragma once

#include "base/error.h"
#include "base/message.h"
#include "proto/journal.h"

enum {
    LW_JOURNAL_VERSION = 1,
};

/* A whole file that holds this one frame. */
struct lw_bytes lw_frames_begin(struct lw_arena *arena, const JournalFrame *frame);

/* What to append for one more. */
struct lw_bytes lw_frames_next(struct lw_arena *arena, const JournalFrame *frame);

/*
 * Folds a file into the one frame that says the same, leaving out a torn last one. An empty file
 * gives an empty frame. NULL if it is no journal, is of another version, or is damaged.
 */
JournalFrame *lw_frames_fold(struct lw_arena *arena, struct lw_bytes file, struct lw_error *error);
