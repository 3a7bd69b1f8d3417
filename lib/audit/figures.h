/* The sums behind the economy's and the outliers' views, kept in the index's own transactions. */
#pragma once

#include "audit/index.h"

/* Sums that are not written yet. Zeroed, it is empty. */
struct figures {
    struct lw_arena arena;
    struct lw_map sums; /* By table and primary key. */
    struct lw_map odds; /* By day and realm. */
    struct lw_known_tables tables;
};

/* `id` is the event's number in the index. With `of_player` unset, only totals count it. */
void figures_add(struct figures *figures, struct index *index, struct lw_arena *scratch, int64_t id,
                 const AuditEvent *event, bool of_player);

/* Adds the sums to the tables, and empties the struct. */
void figures_flush(struct figures *figures, struct index *index);

/* Deletes a player's figures for one day. */
void figures_forget(struct index *index, int64_t player, int64_t day);

/* Deletes the figures of the days before that time's. */
void figures_expire(struct index *index, int64_t oldest_ms);

/* The INDEX_KEY_REVISION of an item that has a serial. */
int64_t figures_revision(const struct index *index, struct lw_arena *scratch, const Item *item);
