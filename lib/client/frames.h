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

/* The bytes to append to the file for one more frame. */
struct lw_bytes lw_frames_next(struct lw_arena *arena, const JournalFrame *frame);

/*
 * Merges all of a file's frames into one equivalent frame, ignoring a partly written last frame. An
 * empty file gives an empty frame. NULL if the file is not a journal, is of another version, or is
 * damaged.
 */
JournalFrame *lw_frames_fold(struct lw_arena *arena, struct lw_bytes file, struct lw_error *error);
