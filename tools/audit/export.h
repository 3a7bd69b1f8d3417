/* Writes the events of a query as flat rows. */
#pragma once

#include "audit/rows.h"
#include "cli/audit.h"

struct export
{
    struct audit_query query;
    struct row_writer writer; /* Its stream is used if there is no path. */
    const char *path;
    bool resumes;
    const char *options; /* See checkpoint.h. */
    uint64_t event_count;
};

/* Returns false after printing the error. */
bool export_run(struct cli_call *call, struct export *export);
