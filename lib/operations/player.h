/* Turns what staff type for a player, a UUID or a name, into the subject that workers know. */
#pragma once

#include "game/player.h"
#include "operations/ask.h"

/* NULL, or why the text is neither a UUID nor one player's name. */
const char *lw_player_fault(struct lw_arena *arena, const char *text);

/* Asks nobody. Sets *uuid, or else sets *name to the subject of the name. The other is NULL. */
bool lw_player_parse(struct lw_call *call, const char *text, const char **uuid, const char **name);

/* The player's UUID. Fails with LW_FAIL_NOT_FOUND if no player has joined under that name. */
bool lw_player_find(struct lw_call *call, const char *text, const char **uuid);

/* The same, but a name that no player has joined under succeeds, and sets *uuid to NULL. */
bool lw_player_find_if_known(struct lw_call *call, const char *text, const char **uuid);

/* The mailbox's LookUpName for a valid name, for a caller that looks up many at once. */
struct lw_request lw_player_look_up(struct lw_arena *arena, const char *name);

/* Reads the answer to such a look-up, and fails as lw_player_find does. */
bool lw_player_found(struct lw_call *call, const struct lw_request *look_up, const char **uuid);

/* Finds the player, makes them the request's subject, and calls lw_ask. */
bool lw_ask_about(struct lw_call *call, const char *player, struct lw_request *request);

/*
 * The same for a body that GrantByName takes. It succeeds with no result in two more cases: if no
 * player has joined under the name, the grant is `waiting` for the first who does; and if the order
 * was settled before (lw_was_settled), nothing is paid again.
 */
bool lw_grant(struct lw_call *call, const char *player, struct lw_request *request);
