/* Finds the known name that is closest to a misspelt one, for "did you mean". */
#pragma once

#include "base/arena.h"
#include "base/map.h"

enum {
    LW_SUGGEST_NAME_MAX_CHARACTERS = 96
}; /* A longer name is near to nothing. */

/*
 * For names in any kind of table:
 *
 *     struct lw_suggestion near = {.unknown = name};
 *     for (size_t i = 0; i < count; i++)
 *         lw_suggest_offer(&near, crates[i].id);
 *     lw_text_format(arena, "No crate is called '%s'%s", name, lw_suggest_ending(arena, &near));
 */
struct lw_suggestion {
    const char *unknown;
    const char *best; /* Borrowed from an offer. NULL while none is near enough. */
    size_t distance;
};

/*
 * Considers one candidate. Ignores letter case, and treats '_', '-' and ' ' as equal. On a tie, the
 * earlier candidate wins.
 */
void lw_suggest_offer(struct lw_suggestion *suggestion, const char *known);

/* These return the end of a message: "; did you mean 'x'?", or "." if no name is close. */
const char *lw_suggest_ending(struct lw_arena *arena, const struct lw_suggestion *suggestion);
const char *lw_suggest_among(struct lw_arena *arena, const char *unknown, const char *const *names,
                             size_t count);
const char *lw_suggest_key(struct lw_arena *arena, const char *unknown, const struct lw_map *map);
