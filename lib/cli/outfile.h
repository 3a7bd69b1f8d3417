/* A file that appears whole or not at all, and that only its owner can read. */
#pragma once

#include "base/draft.h"
#include "cli/call.h"

struct outfile {
    FILE *out;
    const char *path;
    struct lw_draft draft; /* Unused for a device or a pipe. */
};

/* Prints the error if it fails. A device or a pipe is written to as it is. */
bool outfile_open(struct cli_call *call, const char *path, struct outfile *file);

/* Puts it in place if it is `whole`, and else removes it. Returns whether it is in place. */
bool outfile_close(struct cli_call *call, struct outfile *file, bool whole);
