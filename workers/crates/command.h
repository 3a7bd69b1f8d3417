/* The commands that a crate pays, and the random numbers in them. */
#pragma once

#include "base/text.h"
#include "proto/goods.h"

#define CRATE_RANDOM_TOKEN "{random:"

enum {
    CRATE_RANGES_MAX = 8 /* In one command. */
};

/* The text of a command for the console or for the player. NULL for any other good. */
const char *crate_command_of(const Good *good);

struct crate_range {
    int64_t min;
    uint32_t sides;
    const char *end; /* Just after the token. */
};

/* Reads the "{random:MIN-MAX}" that starts at `token`. False if it is malformed. */
bool crate_read_range(const char *token, struct crate_range *range);
