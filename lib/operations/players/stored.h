/* Everything that the workers store about one player, from the state topics. */
#pragma once

#include "base/map.h"
#include "operations/call.h"
#include "proto/desk.h"

struct lw_stored_row {
    const char *worker;
    const char *subject;
    const char *name;
    const void
        *value; /* A message, or NULL if it does not decode. Of a receipt: its first result. */
    const void **further; /* The results of an order's further lines. */
    size_t further_count;
};

/* A receipt under a name's subject that mentions the player. */
struct named_order {
    const char *name;
    const char *id;
};

/* Another subject whose rows mention the player, such as an encounter. */
struct mentioning_subject {
    const struct lw_worker *worker;
    const char *subject;
};

struct lw_stored {
    /* Exactly one is set: the player's UUID, or the subject of a name that no player has. */
    const char *player;
    const char *name;

    struct lw_names workers;
    struct lw_stored_row *rows;
    size_t row_count;
    uint64_t mark_count; /* Of the marks that an erasure left, which are not among the rows. */

    /* For an erasure. */
    struct lw_names names; /* The subjects of the names that are the player's alone. */
    struct lw_map awaited; /* The subjects of the names for which a grant waits. */
    struct mentioning_subject *mentioning;
    size_t mentioning_count;
    struct named_order *orders;
    size_t order_count;
    struct lw_names placed_orders; /* The subjects of the orders that the mailbox records. */
    const StaffAction **actions;   /* All that the desk has, whoever they are about. */
    size_t action_count;
};

/* Fails with LW_FAIL_NOT_FOUND for a name that no player has and under which nothing is kept. */
bool lw_player_stored(struct lw_call *call, const char *player, struct lw_stored *stored);
