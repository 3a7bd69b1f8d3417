/*
 * One partition's rows as a batch sees them: the stored rows, overlaid with the batch's own
 * changes.
 */
#pragma once

#include <setjmp.h>
#include <string.h>

#include "base/map.h"
#include "decision/index.h"

enum {
    LW_ROW_FORMAT = 2, /* The newest that this release reads. */
    /* Written until a ledger is split, so that a release without realms can share the cluster. */
    LW_ROW_FORMAT_SHARED = 1,
};

/*
 * Reads stored rows into the batch's arena. A missing row has NULL data. An exact read is of a
 * partition that this process owns, and its failure aborts the batch. Other reads are of another
 * instance's partition, and may be stale.
 */
struct lw_source {
    bool (*read)(struct lw_source *source, int32_t partition, bool exact, const char *const *keys,
                 size_t count, struct lw_bytes *values);
    bool (*range)(struct lw_source *source, int32_t partition, bool exact, struct lw_range range,
                  struct lw_members *members);
};

/* A row that the batch has read. NULL is an absent row; a Row never changes once it is here. */
struct lw_slot {
    const char *key;
    const Row *before;
    const Row *after;
    bool listed; /* In the table's `written`. */
    bool diffed; /* `gained` and `lost` are up to date. */
    struct lw_members gained;
    struct lw_members lost;
};

/* One put: its slot, and what that held before. */
struct lw_undo {
    struct lw_slot *slot;
    const Row *row;
};

struct lw_table {
    struct lw_arena *arena;
    struct lw_source *source;
    int32_t partition;
    /* Where a failed read jumps to. All that rules own is in the arena, so nothing leaks. */
    jmp_buf *escape;

    struct lw_map slots;
    struct lw_slot **written; /* Those with `after != before` are the batch's changes. */
    size_t written_count;
    struct lw_undo *undo;
    size_t undo_count;

    /* The partition's own row, as last unpacked. */
    const struct lw_slot *state_slot;
    const Row *state_row;
    const void *state;
    bool has_realms; /* Rows are written in LW_ROW_FORMAT. */
};

/* "<subject>/<name>" */
const char *lw_table_key(struct lw_arena *arena, const char *subject, const char *name);

static inline bool lw_table_key_is_head(const char *key)
{
    return key[strcspn(key, "/") + 1] == '\0';
}

/* Loads, in one read, those of the rows that are not loaded yet. */
void lw_table_load(struct lw_table *table, const char *const *keys, size_t count);

const Row *lw_table_get(struct lw_table *table, const char *key);

/* Stores the row, which the caller must not change afterwards. NULL deletes it. */
void lw_table_put(struct lw_table *table, const char *key, const Row *row);

/* A row to change and put: a copy of the one at the key, or a new one. */
Row *lw_table_draft(struct lw_table *table, const char *key);

/* The same with one look-up, for a row that is used again and again. A slot lasts as its table. */
struct lw_slot *lw_table_slot(struct lw_table *table, const char *key);
Row *lw_slot_draft(struct lw_table *table, const struct lw_slot *slot);
void lw_slot_put(struct lw_table *table, struct lw_slot *slot, const Row *row);

struct lw_members lw_table_range(struct lw_table *table, struct lw_range range);

/* Undoes every put since `undo_count` had that value. */
void lw_table_roll_back(struct lw_table *table, size_t undo_count);

/* Brings the slot's `gained` and `lost` up to date. */
void lw_slot_diff(struct lw_arena *arena, struct lw_slot *slot);
