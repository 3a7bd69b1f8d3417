/* The game's text form of NBT, as far as an import needs it. It reads JSON too. */
#pragma once

#include "base/message.h"
#include "base/text.h"

enum {
    SNBT_MAX_BYTES = 64 * 1024 /* Of one item. A crate takes far less. */
};

enum snbt_kind {
    SNBT_WORD, /* A number, a boolean or a bare string. */
    SNBT_STRING,
    SNBT_LIST,
    SNBT_COMPOUND,
};

struct snbt {
    enum snbt_kind kind;
    const char *key;        /* In a compound. Otherwise "". */
    const char *text;       /* A word, or a string without its quotes and escapes. Otherwise "". */
    struct lw_bytes source; /* As written, with its key. It borrows from the input. */
    const struct snbt **items;
    size_t count;
};

/* NULL if the text is malformed or nested too deeply. */
const struct snbt *snbt_parse(struct lw_arena *arena, const char *text);

/* NULL if the node is NULL or has no such entry. */
const struct snbt *snbt_get(const struct snbt *compound, const char *key);

/* A text component as one line with '&' colour codes. Takes NULL. */
char *snbt_chat_text(struct lw_arena *arena, const struct snbt *component);
