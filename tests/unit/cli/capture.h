/* Runs a command line inside the test, and keeps what it printed. */
#pragma once

#include "cli/run.h"

struct captured {
    int status;
    const char *out;
    const char *err;
};

/* With an empty environment. The texts last until the next call. */
#define CAPTURE(topics, ...) capture((topics), (const char *const[]){__VA_ARGS__, NULL})
#define LOOTWORKS(...) CAPTURE(cli_topics, __VA_ARGS__)
struct captured capture(const struct cli_topic *const *topics, const char *const *arguments);
