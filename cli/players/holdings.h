/* Everything that the workers store about one player, from the state topics. */
#pragma once

#include "cli/call.h"

struct holdings {
    /* Either may be NULL: a name that nobody has, or a player who was given by UUID. */
    const char *player;
    const char *name; /* A name's subject. */

    struct cli_values workers;
    struct cli_values names;      /* The subjects of the names that are the player's. */
    struct cli_values encounters; /* Those that have the player's damage. */
    json_t *json;                 /* By worker, a list of rows. The call's JSON owns it. */
    uint64_t row_count;
};

/* For the PLAYER argument. It puts "player" and "workers" in the JSON. False is reported. */
bool holdings_read(struct cli_call *call, struct holdings *holdings);
