/* Nearness is edit distance, with a swap of two neighbours as one edit. */
#include "base/suggest.h"

#include "base/checked.h"
#include "base/letters.h"

enum {
    FULL_WIDTH_FIRST = 0xFF01,
    FULL_WIDTH_LAST = 0xFF5E,
};

struct name {
    int32_t characters[LW_SUGGEST_NAME_MAX_CHARACTERS + 1];
    size_t size;
};

/* Full-width letters, as an East Asian keyboard types them, become ASCII. Too long a name is cut.
 */
static void read_name(const char *text, struct name *name)
{
    for (name->size = 0; *text != '\0' && name->size < LW_COUNT(name->characters); name->size++) {
        int32_t character = (uint8_t)*text < 0x80 ? *text++ : lw_letters_next(&text);
        if (character >= FULL_WIDTH_FIRST && character <= FULL_WIDTH_LAST)
            character += '!' - FULL_WIDTH_FIRST;
        name->characters[name->size] =
            character < 0x80 ? lw_text_fold((char)character) : lw_letters_fold(character);
    }
}

/* Stops early, with some larger number, once the distance must be above `allowed`. */
static size_t edit_distance(const struct name *from, const struct name *to, size_t allowed)
{
    const int32_t *a = from->characters;
    const int32_t *b = to->characters;
    uint8_t rows[3][LW_SUGGEST_NAME_MAX_CHARACTERS + 1] = {0};
    for (size_t j = 0; j <= to->size; j++)
        rows[0][j] = (uint8_t)j;
    for (size_t i = 1; i <= from->size; i++) {
        uint8_t *row = rows[i % 3];
        const uint8_t *above = rows[(i + 2) % 3];
        const uint8_t *two_above = rows[(i + 1) % 3];
        size_t least = row[0] = (uint8_t)i;
        for (size_t j = 1; j <= to->size; j++) {
            int edits = LW_MIN(above[j], row[j - 1]) + 1;
            edits = LW_MIN(edits, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits = LW_MIN(edits, two_above[j - 2] + 1);
            row[j] = (uint8_t)edits;
            least = LW_MIN(least, (size_t)edits);
        }
        if (least > allowed)
            return least;
    }
    return rows[from->size % 3][to->size];
}

/* Short names differ in few letters anyway, so they get less slack. */
static size_t edits_allowed(size_t size)
{
    if (size <= 4)
        return size >= 3;
    return size <= 12 ? 2 : 3;
}

void lw_suggest_offer(struct lw_suggestion *suggestion, const char *known)
{
    struct name typed;
    struct name offered;
    read_name(suggestion->unknown, &typed);
    read_name(known, &offered);
    size_t longer = LW_MAX(typed.size, offered.size);
    size_t allowed = edits_allowed(longer);
    if (longer > LW_SUGGEST_NAME_MAX_CHARACTERS ||
        longer - LW_MIN(typed.size, offered.size) > allowed)
        return;
    size_t distance = edit_distance(&typed, &offered, allowed);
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
