/*
 * What has been decided and is not yet in Redis: the open batch's changes, the sealed batch's, and
 * committed ones that wait so that a busy row is written once for many changes.
 *
 * The rows' newest values are in the cache, pinned. Each row waits in the stretch in which it first
 * changed: one partition's part of one batch. Saving a stretch writes its rows as last committed,
 * and moves the mark to the end of that batch. So Redis has every change up to its mark, and some
 * rows from after it, which a catch-up from the mark overwrites.
 */
#pragma once

#include "decision/overlay.h"
#include "runtime/cache.h"
#include "runtime/seams.h"

struct lw_unsaved;

/* Borrows the cache, whose pins are its own from now on. */
__attribute__((returns_nonnull)) struct lw_unsaved *lw_unsaved_new(struct lw_cache *cache,
                                                                   int32_t partition_count);
void lw_unsaved_free(struct lw_unsaved *unsaved);

/* ---- A batch's life ---- */

/* Adds a table's changes to the open batch. Returns how many more rows the partition has now. */
int64_t lw_unsaved_take(struct lw_unsaved *unsaved, const struct lw_table *table);

/* How many rows the open batch has changed, and about how much memory that takes until it ends. */
size_t lw_unsaved_open_rows(const struct lw_unsaved *unsaved);
size_t lw_unsaved_open_bytes(const struct lw_unsaved *unsaved);

/* Visits the open batch's changes. The bytes are good until the next change. */
void lw_unsaved_each_change(const struct lw_unsaved *unsaved,
                            void (*visit)(void *context, int32_t partition, struct lw_bytes key,
                                          struct lw_bytes value),
                            void *context);

/* Seals the open batch. Each partition that it has changed must have a position. */
void lw_unsaved_seal(struct lw_unsaved *unsaved, const struct lw_position *positions,
                     const struct lw_bytes *progress_records, size_t count);

/* The sealed batch has committed at these positions, which are the same ones. */
void lw_unsaved_commit(struct lw_unsaved *unsaved, const struct lw_position *positions,
                       int64_t wall_ms, int64_t now_us);

/* Undoes the open batch and the sealed one. */
void lw_unsaved_roll_back(struct lw_unsaved *unsaved);

/* Forgets everything, and empties the cache. */
void lw_unsaved_clear(struct lw_unsaved *unsaved);

/* ---- Reading ---- */

/* Adds what Redis lacks of a partition's index. Returns the work that it took, in members. */
size_t lw_unsaved_overlay(const struct lw_unsaved *unsaved, struct lw_arena *arena,
                          int32_t partition, struct lw_overlay *overlay);

/* Whether the open batch or the sealed one has changed the row, or may have changed the range. */
bool lw_unsaved_row_may_roll_back(const struct lw_unsaved *unsaved, const char *key);
bool lw_unsaved_range_may_roll_back(const struct lw_unsaved *unsaved, int32_t partition,
                                    struct lw_range range);

/* ---- Saving ---- */

/* Its memory beside the cache. */
size_t lw_unsaved_bytes(const struct lw_unsaved *unsaved);

/* When the oldest stretch was committed. INT64_MAX if none has been. */
int64_t lw_unsaved_oldest_us(const struct lw_unsaved *unsaved);

/*
 * Adds the oldest stretch to its partition's write, in an array by partition, and forgets it. It
 * sets the mark's lineage, offset and time. No batch may be open. Returns its row count.
 */
size_t lw_unsaved_pop(struct lw_unsaved *unsaved, struct lw_arena *arena, struct lw_write *writes);
