/* Strings in an arena, and checks on text from outside. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <string.h>

#include "base/arena.h"
#include "base/assert.h"

static inline bool lw_text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

static inline bool lw_text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* The text's bytes, without the NUL. */
static inline struct lw_bytes lw_text_bytes(const char *text)
{
    return (struct lw_bytes){(const uint8_t *)text, strlen(text)};
}

bool lw_text_ends_with(const char *text, const char *suffix);

/*
 * Compare names in any script. They ignore case as Java's equalsIgnoreCase does, and treat composed
 * and decomposed accents as equal (macOS decomposes file names). lw_text_caseless returns the key
 * on which lw_text_equal_any_case compares: in lower case, composed, and in the arena.
 */
char *lw_text_caseless(struct lw_arena *arena, const char *text);
bool lw_text_equal_any_case(const char *a, const char *b);
/* As lw_text_caseless, for a caller with no arena. False if the key does not fit. */
bool lw_text_caseless_into(char *key, size_t size, const char *text);

/* Whether the bytes are valid UTF-8 with no NUL, so that Java and C read the same text. */
bool lw_text_is_utf8(struct lw_bytes bytes);
bool lw_text_has_control(const char *text);

/* Whether the text has at most max_bytes and no control character. Empty text passes. */
bool lw_text_is_label(const char *text, size_t max_bytes);

/* Whether the text is not empty and has only these characters. */
bool lw_text_is_made_of(const char *text, const char *characters);

/* Normalises one character of a typed name: lower case, with '-' and ' ' turned into '_'. */
int lw_text_fold(char c);

/* Each returns a new string in the arena. Lower and upper change only the letters of ASCII. */
char *lw_text_copy(struct lw_arena *arena, const char *text);
char *lw_text_format(struct lw_arena *arena, const char *format, ...) LW_PRINTF(2, 3);
char *lw_text_vformat(struct lw_arena *arena, const char *format, va_list arguments)
    LW_PRINTF(2, 0);
char *lw_text_lower(struct lw_arena *arena, const char *text);
char *lw_text_upper(struct lw_arena *arena, const char *text);
char *lw_text_trim(struct lw_arena *arena, const char *text);
char *lw_text_hex(struct lw_arena *arena, struct lw_bytes bytes);

/* At most max_bytes of the text, cut between characters. Use it where "%.40s" would cut one. */
char *lw_text_clip(struct lw_arena *arena, const char *text, size_t max_bytes);

/* Splits the text at each separator, and keeps empty parts. */
char **lw_text_split(struct lw_arena *arena, const char *text, char separator, size_t *count);
char *lw_text_join(struct lw_arena *arena, const char *const *parts, size_t count,
                   const char *separator);

struct lw_token {
    const char *name; /* As written in the template: "{player}". */
    const char *value;
};

/* Replaces tokens in one pass, longest match first, so that no value is read as a token. */
char *lw_text_fill(struct lw_arena *arena, const char *template, const struct lw_token *tokens,
                   size_t token_count);

/* A list of strings. */
struct lw_names {
    const char **items;
    size_t count;
};

bool lw_names_have(struct lw_names names, const char *name);
