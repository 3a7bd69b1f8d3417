/* One run of a verb: what was typed, and where its output goes. */
#pragma once

#include <stdio.h>

#include "base/json.h"
#include "base/map.h"
#include "base/text.h"
#include "cli/verb.h"
#include "files/loader.h"
#include "operations/call.h"

struct cli_call {
    struct lw_arena *arena; /* Lasts as long as the call. */
    const struct cli_verb *verb;
    const struct lw_settings *settings;
    /* For operations, with the shared flags applied. The frame reports its failure. */
    struct lw_call *op;
    FILE *out;
    FILE *err;
    bool wants_json;
    json_t *json; /* The object that --json prints when the verb returns, even after a failure. */
    int status;
    bool ended;      /* The verb ended early with its output complete, so false is not a failure. */
    bool has_config; /* cli_find_config has run. */
    const struct lw_folder *config; /* What it found. NULL for the defaults. */

    struct lw_map values; /* By the name of an argument or a flag: struct lw_names. */
    const struct cli_table *table;
    const struct lw_worker *const *workers; /* Ends with NULL. */
};

/*
 * A name is an argument's, bare of brackets and dots ("PLAYER", "results|audit"), or a flag's
 * ("--weight"). It must be in the verb's row. Text is UTF-8, unless it names a FILE or a DIR.
 */

bool cli_has(const struct cli_call *call, const char *name);
const char *cli_text(const struct cli_call *call, const char *name); /* NULL if absent. */
const char *cli_text_or(const struct cli_call *call, const char *name, const char *fallback);
struct lw_names cli_list(const struct cli_call *call, const char *name);

/* These leave *value alone if it is absent. False after a usage error. */
bool cli_integer(struct cli_call *call, const char *name, int64_t min, int64_t max, int64_t *value);
bool cli_number(struct cli_call *call, const char *name, double min, double max, double *value);

/* Both write a sentence to standard error, put it in the JSON as "error", and return false. */
bool cli_fail(struct cli_call *call, const char *format, ...) LW_PRINTF(2, 3);        /* Exit 1. */
bool cli_usage_error(struct cli_call *call, const char *format, ...) LW_PRINTF(2, 3); /* Exit 2. */

/*
 * Output for people, which --json drops. Here, in notes and in failures, only the format can end a
 * line: the arguments are escaped, as base/visible.h says.
 */
void cli_print(struct cli_call *call, const char *format, ...) LW_PRINTF(2, 3);

/* One line on standard error, with or without --json. */
void cli_note(struct cli_call *call, const char *format, ...) LW_PRINTF(2, 3);

/* Sets a key of the JSON, and takes the reference. */
void cli_put(struct cli_call *call, const char *key, json_t *value);

/* Sets a key for each of the message's fields, named as in its .proto file. Takes NULL. */
void cli_put_message(struct cli_call *call, const void *message);

/* A message, or a list of strings, as --json shows it. The caller owns the reference. */
json_t *cli_json(const void *message);
json_t *cli_json_texts(struct lw_names texts);

/* "2026-03-01 18:30:00", in UTC. */
const char *cli_time(struct lw_arena *arena, int64_t ms);

/*
 * Runs a worker's `load` on the config that cli/config.h finds, and notes any errors in it.
 * The config lives in the call's arena.
 */
const void *cli_load(struct cli_call *call, const void *(*load)(struct lw_loader *loader));
