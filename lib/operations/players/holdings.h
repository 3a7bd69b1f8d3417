/* Everything that the workers store about one player, from the state topics. */
#pragma once

#include "cli/call.h"

/* A receipt under a name's subject that mentions the player. */
struct named_order {
    const char *name;
    const char *id;
};

struct holdings {
    /* One is NULL: the player's UUID, or else a name that nobody has. */
    const char *player;
    const char *name; /* A name's subject. */

    struct cli_values workers;
    struct cli_values names;      /* The subjects of the names that are the player's alone. */
    struct lw_map awaited;        /* The subjects of the names for which a grant waits. */
    struct cli_values encounters; /* Those that have the player's damage. */
    json_t *json;                 /* By worker, a list of rows. The call's JSON owns it. */
    uint64_t row_count;
    uint64_t mark_count; /* Of the marks that an erasure left, which are not among the rows. */
    struct named_order *orders;
    size_t order_count;
};

/* For the PLAYER argument. It puts "player" and "workers" in the JSON. False is reported. */
bool holdings_read(struct cli_call *call, struct holdings *holdings);
