/* How players are named, and what they may do. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A UUID in lower case, with its dashes. */
bool lw_player_is_id(const char *text);

/*
 * 1 to 16 letters, digits and underscores, after at most one of the prefixes that proxies give to
 * Bedrock players. Such a name is safe in a console command.
 */
bool lw_player_is_name(const char *text);

/* Whether the nodes that a server sent include this one, in any letter case. */
bool lw_player_has_permission(char *const *permissions, size_t count, const char *node);
