/* Matches a command line against the table of verbs. */
#pragma once

#include "cli/call.h"
#include "cli/flags.h"

/* What a line holds besides the verb's own values. */
struct cli_line {
    const char *words; /* A verb's, or with `wants_help` the start of some. */
    bool wants_help;
    bool wants_version;
    struct lw_settings_input settings;
};

/* Sets the call's verb, values and wants_json. False after a usage error. */
bool cli_parse(struct cli_call *call, int argc, char *const *argv, struct cli_line *line);

/* The usage error for a word that cannot follow those before it. */
bool cli_unknown_word(struct cli_call *call, const char *words, const char *word);

/* "-5" and "-" are values. */
bool cli_looks_like_flag(const char *text);
