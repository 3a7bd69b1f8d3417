/* The encoding of index members. */
#include "decision/index.h"

#include <stdlib.h>

#include "base/checked.h"
#include "base/text.h"

enum {
    NUMBER_BYTES = 8
};

#define BIAS (UINT64_C(1) << 63)

static uint8_t *put(uint8_t *at, const void *data, size_t size)
{
    return (uint8_t *)memcpy(at, data, size) + size;
}

/* The tag, then whichever of the index and the number are given, then the key. */
static struct lw_bytes encode(struct lw_arena *arena, char tag, const char *index,
                              const int64_t *number, const char *key)
{
    size_t index_bytes = index != NULL ? strlen(index) + 1 : 0;
    size_t key_bytes = strlen(key);
    uint8_t *data = LW_ALLOC(arena, uint8_t, 1 + index_bytes + NUMBER_BYTES + key_bytes);
    uint8_t *at = put(data, &tag, 1);
    if (index != NULL)
        at = put(at, index, index_bytes);
    if (number != NULL) {
        uint64_t ordered = (uint64_t)(index != NULL ? ~*number : *number) ^ BIAS;
        for (int shift = 56; shift >= 0; shift -= 8)
            *at++ = (uint8_t)(ordered >> shift);
    }
    return (struct lw_bytes){data, (size_t)(put(at, key, key_bytes) - data)};
}

struct lw_member lw_index_parse(struct lw_arena *arena, struct lw_bytes member)
{
    LW_ASSERT(member.size > 0);
    uint8_t tag = member.data[0];
    size_t at = tag == 'i' ? strnlen((const char *)member.data, member.size) + 1 : 1;
    int64_t number = 0;
    if (tag != 'r') {
        LW_ASSERT(at + NUMBER_BYTES <= member.size);
        uint64_t ordered = 0;
        for (size_t end = at + NUMBER_BYTES; at < end; at++)
            ordered = ordered << 8 | member.data[at];
        number = (int64_t)(ordered ^ BIAS);
    }
    return (struct lw_member){lw_arena_copy(arena, member.data + at, member.size - at),
                              tag == 'i' ? ~number : number};
}

bool lw_row_has_score(const Row *row, const RowScore *score)
{
    for (size_t i = 0; row != NULL && i < row->n_scores; i++)
        if (row->scores[i]->score == score->score &&
            lw_text_equal(row->scores[i]->index, score->index))
            return true;
    return false;
}

static void append_difference(struct lw_arena *arena, const char *key, const Row *row,
                              const Row *less, struct lw_members *to)
{
    if (row == NULL)
        return;
    if (less == NULL)
        LW_APPEND(arena, to->items, to->count, encode(arena, 'r', NULL, NULL, key));
    if (row->wake_at_ms != 0 && (less == NULL || less->wake_at_ms != row->wake_at_ms))
        LW_APPEND(arena, to->items, to->count, encode(arena, 'w', NULL, &row->wake_at_ms, key));
    for (size_t i = 0; i < row->n_scores; i++) {
        const RowScore *score = row->scores[i];
        if (!lw_row_has_score(less, score))
            LW_APPEND(arena, to->items, to->count,
                      encode(arena, 'i', score->index, &score->score, key));
    }
}

void lw_index_diff(struct lw_arena *arena, const char *key, const Row *before, const Row *after,
                   struct lw_members *gained, struct lw_members *lost)
{
    append_difference(arena, key, after, before, gained);
    append_difference(arena, key, before, after, lost);
}

int lw_index_compare(struct lw_bytes a, struct lw_bytes b)
{
    int order = memcmp(a.data, b.data, LW_MIN(a.size, b.size));
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

static int compare_members(const void *a, const void *b)
{
    return lw_index_compare(*(const struct lw_bytes *)a, *(const struct lw_bytes *)b);
}

void lw_index_sort(struct lw_members members)
{
    if (members.count > 1)
        qsort(members.items, members.count, sizeof *members.items, compare_members);
}

bool lw_range_has(struct lw_range range, struct lw_bytes member)
{
    return lw_index_compare(member, range.after) > 0 && lw_index_compare(member, range.before) < 0;
}

struct lw_range lw_range_of_rows(struct lw_arena *arena, const char *prefix, const char *after,
                                 size_t limit)
{
    /* Keys are UTF-8, which has no byte 0xff. */
    struct lw_range range = {.before = lw_text_bytes(lw_text_format(arena, "r%s\xff", prefix)),
                             .limit = limit};
    if (strcmp(after, prefix) >= 0) {
        range.after = encode(arena, 'r', NULL, NULL, after);
        return range;
    }
    /* Just below the prefix, so that a key equal to it is in the range. */
    char *below = lw_text_format(arena, "r%s\xff", prefix);
    below[strlen(prefix)]--;
    range.after = (struct lw_bytes){(const uint8_t *)below, strlen(prefix) + 2};
    return range;
}

bool lw_range_is_of_all_rows(struct lw_range range)
{
    return lw_index_compare(range.before, lw_text_bytes("r\xff")) == 0;
}

bool lw_range_is_of_index(struct lw_range range, const char *index)
{
    size_t size = strlen(index);
    return range.before.size == size + 2 && range.before.data[0] == 'i' &&
           memcmp(range.before.data + 1, index, size) == 0;
}

struct lw_range lw_range_of_wake_ups(size_t limit)
{
    return (struct lw_range){lw_text_bytes("w"), lw_text_bytes("x"), limit};
}

struct lw_range lw_range_of_index(struct lw_arena *arena, const char *index,
                                  const struct lw_member *after, size_t limit)
{
    return (struct lw_range){
        .after = after != NULL ? encode(arena, 'i', index, &after->number, after->key)
                               : encode(arena, 'i', index, NULL, ""),
        .before = lw_text_bytes(lw_text_format(arena, "i%s\x01", index)),
        .limit = limit,
    };
}
