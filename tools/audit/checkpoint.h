/*
 * An export's progress, stored in FILE.position. The export is on disk up to `size` before the
 * checkpoint is replaced. So truncating the export to `size` and reading on from the offsets
 * neither repeats nor skips an event.
 */
#pragma once

#include "cli/audit.h"

struct checkpoint {
    const char *path;
    const char *options; /* The export's filters. A resume must have the same. */
    int64_t from_ms;     /* The time that an age such as 7d meant in the first run. */
    int64_t to_ms;
    int64_t size;
    int64_t read_at_ms;    /* When the offsets were reached. 0 if the file does not say. */
    struct lw_map offsets; /* As in an audit_query. */
};

/* Reading needs `path` and `options`, and fails if the file has other options. Both functions print
 * their errors. */
bool checkpoint_read(struct cli_call *call, struct checkpoint *checkpoint);
bool checkpoint_write(struct cli_call *call, const struct checkpoint *checkpoint,
                      struct audit_log *log, FILE *export);
