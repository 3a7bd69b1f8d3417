/* A whole command line, from parsing to the exit code. */
#pragma once

#include <stdio.h>

#include "cli/verb.h"
#include "decision/worker.h"

struct cli_process {
    int argc; /* Without the program's name. */
    char *const *argv;
    char *const *environment;
    FILE *out;
    FILE *err;
    const struct lw_worker *const *workers; /* Ends with NULL. */
};

int cli_run(const struct cli_topic *const *topics, const struct cli_process *process);

/* Of Lootworks: "0.1.0". */
const char *cli_version(void);
