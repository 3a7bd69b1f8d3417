/*
 * A partition's indexes are one set of byte strings, read in byte order. A row has these members:
 *
 *     "r" key                          always: lists a subject's rows
 *     "w" time key                     if it has a wake-up: earliest first
 *     "i" index NUL inverted-score key for each score: highest first
 *
 * Numbers are 8 bytes, big-endian and biased, so that byte order is their order.
 */
#pragma once

#include "base/message.h"
#include "proto/state.h"

struct lw_members {
    struct lw_bytes *items;
    size_t count;
};

/* Selects at most `limit` members, strictly between `after` and `before`. */
struct lw_range {
    struct lw_bytes after;
    struct lw_bytes before;
    size_t limit;
};

/* A parsed index member. The number is a wake-up time or a score. */
struct lw_member {
    const char *key;
    int64_t number;
};

/* Appends the members that the row gains and those that it loses. Either row may be NULL. */
void lw_index_diff(struct lw_arena *arena, const char *key, const Row *before, const Row *after,
                   struct lw_members *gained, struct lw_members *lost);

/* The row may be NULL. */
bool lw_row_has_score(const Row *row, const RowScore *score);

struct lw_member lw_index_parse(struct lw_arena *arena, struct lw_bytes member);
int lw_index_compare(struct lw_bytes a, struct lw_bytes b);
void lw_index_sort(struct lw_members members);
bool lw_range_has(struct lw_range range, struct lw_bytes member);

/* The rows whose keys start with the prefix, after a key or "". */
struct lw_range lw_range_of_rows(struct lw_arena *arena, const char *prefix, const char *after,
                                 size_t limit);
/* Whether it lists the rows of every subject, as lw_range_of_rows does with an empty prefix. */
bool lw_range_is_of_all_rows(struct lw_range range);
struct lw_range lw_range_of_wake_ups(size_t limit);

/* A named index, from its start or after an entry. */
struct lw_range lw_range_of_index(struct lw_arena *arena, const char *index,
                                  const struct lw_member *after, size_t limit);
bool lw_range_is_of_index(struct lw_range range, const char *index);
