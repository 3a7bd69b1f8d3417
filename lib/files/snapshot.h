/*
 * A copy of the files that the loaders read from a config folder, as one value that can be sent to
 * other machines. It has nothing else from the folder, so it leaves out lootworks.yml, secrets and
 * other plugins' files.
 */
#pragma once

#include "base/error.h"
#include "files/loader.h"

enum {
    LW_SNAPSHOT_MAX_BYTES = 2 * LW_FOLDER_MAX_BYTES
};

struct lw_snapshot {
    const char *version;     /* 12 hex digits of the hash of `packed`. */
    struct lw_bytes packed;  /* A ConfigFiles message. */
    struct lw_folder folder; /* For lw_loader_init. */
};

/*
 * Takes what a loader with `keeps_files` has read. The snapshot lives in the loader's arena.
 * Returns NULL if a file could not be copied.
 */
const struct lw_snapshot *lw_snapshot_take(const struct lw_loader *loader, struct lw_error *error);

/* Borrows the bytes. Returns NULL if they are malformed, or if a path leads out of the folder. */
const struct lw_snapshot *lw_snapshot_open(struct lw_arena *arena, struct lw_bytes packed);
