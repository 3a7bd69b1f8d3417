/*
 * Replaces a file in one step, so that a reader or a crash never sees half of it. The new content
 * goes to a hidden draft beside the file, which is synced and then renamed.
 *
 * The functions that return bool return false with errno set.
 */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#include "base/arena.h"

struct lw_draft {
    /* The caller sets these three. */
    const char *path;
    mode_t mode; /* Of the new file, less the umask. */
    /* The caller holds a lock on the file, so a draft that a crash left behind can be removed. */
    bool sole_writer;

    FILE *out;
    bool in_place; /* The rename has happened, even if the commit failed after it. */
    const char *draft_path, *folder;
};

bool lw_draft_open(struct lw_arena *arena, struct lw_draft *draft);

/* One of these two ends an open draft, and closes `out`. A commit that fails removes the draft. */
bool lw_draft_commit(struct lw_draft *draft);
void lw_draft_abandon(struct lw_draft *draft);

/* Does all of that for content that is in memory, with the usual permissions. */
bool lw_file_replace(struct lw_arena *arena, const char *path, struct lw_bytes content);
