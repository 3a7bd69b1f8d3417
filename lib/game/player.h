/* How players are named, and what they may do. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/arena.h"

/* A UUID in lower case, with its dashes. */
bool lw_player_is_id(const char *text);

/* A UUID in any letter case and with or without dashes, in that form. NULL if the text is none. */
const char *lw_player_parse_id(struct lw_arena *arena, const char *text);

/* The signs that a proxy may put before a Bedrock player's name. None is special in a command. */
#define LW_NAME_PREFIX_SIGNS ".*+-!~#^=?"

/*
 * The one rule for names: 1 to 16 letters, digits and underscores, after up to three prefix signs.
 * A gamertag with a prefix may have spaces too. Returns the name with "_" for each space, as
 * proxies write it, so that it is one safe word in a console command. NULL if the text is no name.
 */
char *lw_player_name(struct lw_arena *arena, const char *text);

/* Whether the text is a name as lw_player_name returns it. */
bool lw_player_is_name(const char *text);

/* Whether the nodes that a server sent include this one, in any letter case. */
bool lw_player_has_permission(char *const *permissions, size_t count, const char *node);
