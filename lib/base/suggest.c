/* Nearness is edit distance, with a swap of two neighbours as one edit. */
#include "base/suggest.h"

#include "base/checked.h"
#include "base/text.h"

static size_t edit_distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    size_t rows[3][LW_SUGGEST_NAME_MAX_BYTES + 1] = {0};
    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            size_t replaced = above[j - 1] + (lw_text_fold(a[i - 1]) != lw_text_fold(b[j - 1]));
            size_t added = LW_MIN(above[j], row[j - 1]) + 1;
            row[j] = LW_MIN(replaced, added);
            if (i > 1 && j > 1 && lw_text_fold(a[i - 1]) == lw_text_fold(b[j - 2]) &&
                lw_text_fold(a[i - 2]) == lw_text_fold(b[j - 1]))
                row[j] = LW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

/* Short names differ in few letters anyway, so they get less slack. */
static size_t edits_allowed(size_t size)
{
    if (size <= 4)
        return size >= 3;
    return size <= 12 ? 2 : 3;
}

/* Full-width letters, as an East Asian keyboard types them, become ASCII. Too long a name is cut.
 */
static size_t narrow(const char *name, char narrowed[LW_SUGGEST_NAME_MAX_BYTES + 1])
{
    size_t size = 0;
    for (const uint8_t *at = (const uint8_t *)name;
         *at != 0 && size <= LW_SUGGEST_NAME_MAX_BYTES;) {
        bool is_wide = at[0] == 0xEF && ((at[1] == 0xBC && at[2] > 0x80 && at[2] <= 0xBF) ||
                                         (at[1] == 0xBD && at[2] >= 0x80 && at[2] < 0x9F));
        narrowed[size++] = (char)(is_wide ? ' ' + (at[1] - 0xBC) * 64 + at[2] - 0x80 : *at);
        at += is_wide ? 3 : 1;
    }
    return size;
}

void lw_suggest_offer(struct lw_suggestion *suggestion, const char *known)
{
    char unknown[LW_SUGGEST_NAME_MAX_BYTES + 1] = {0};
    size_t unknown_size = narrow(suggestion->unknown, unknown);
    size_t known_size = strnlen(known, LW_SUGGEST_NAME_MAX_BYTES + 1);
    size_t longer = LW_MAX(unknown_size, known_size);
    size_t allowed = edits_allowed(longer);
    if (longer > LW_SUGGEST_NAME_MAX_BYTES || longer - LW_MIN(unknown_size, known_size) > allowed)
        return;
    size_t distance = edit_distance(unknown, unknown_size, known, known_size);
    if (distance <= allowed && (suggestion->best == NULL || distance < suggestion->distance)) {
        suggestion->best = known;
        suggestion->distance = distance;
    }
}

const char *lw_suggest_ending(struct lw_arena *arena, const struct lw_suggestion *suggestion)
{
    if (suggestion->best == NULL)
        return ".";
    return lw_text_format(arena, "; did you mean '%s'?", suggestion->best);
}

const char *lw_suggest_among(struct lw_arena *arena, const char *unknown, const char *const *names,
                             size_t count)
{
    struct lw_suggestion near = {.unknown = unknown};
    for (size_t i = 0; i < count; i++) {
        if (names[i] != NULL)
            lw_suggest_offer(&near, names[i]);
    }
    return lw_suggest_ending(arena, &near);
}

const char *lw_suggest_key(struct lw_arena *arena, const char *unknown, const struct lw_map *map)
{
    struct lw_suggestion near = {.unknown = unknown};
    for (size_t i = 0; i < map->count; i++)
        lw_suggest_offer(&near, map->entries[i].key);
    return lw_suggest_ending(arena, &near);
}
