/* Questions about the table of verbs, for the parser and for all that describes it. */
#pragma once

#include "base/arena.h"
#include "cli/verb.h"

struct cli_row {
    const char *title;
    const struct cli_verb *verb;
};

/* Every verb, those of one title together. */
struct cli_table {
    struct cli_row *rows;
    size_t count;
};

struct cli_argument {
    const char *name; /* One with a '|' lists its choices. */
    bool optional;
    bool repeats;
};

struct cli_arguments {
    struct cli_argument *items;
    size_t count;
};

struct cli_names {
    const char **items;
    size_t count;
};

/* All that these return lives in the arena. */

const struct cli_table *cli_table_new(struct lw_arena *arena,
                                      const struct cli_topic *const *topics);

/* The verb with exactly these words, or NULL. */
const struct cli_verb *cli_table_find(const struct cli_table *table, const char *words);

/* Whether the verb's words are these, or start with them. "" leads to every verb. */
bool cli_verb_is_under(const struct cli_verb *verb, const char *words);

/* The distinct words that can follow these. */
struct cli_names cli_table_next_words(struct lw_arena *arena, const struct cli_table *table,
                                      const char *words);

struct cli_arguments cli_verb_arguments(struct lw_arena *arena, const struct cli_verb *verb);

/* What the argument may be. None if it is free text. */
struct cli_names cli_argument_choices(struct lw_arena *arena, const struct cli_argument *argument);

/* "lootworks explain enchant --weight W [--ticket]" */
const char *cli_verb_usage(struct lw_arena *arena, const struct cli_verb *verb);

/* "--weight W" */
const char *cli_flag_usage(struct lw_arena *arena, const struct cli_flag *flag);

/* "a" and "b" give "a b"; "" and "b" give "b". */
const char *cli_words_join(struct lw_arena *arena, const char *words, const char *next);
