/* The mailbox's subjects for players' names. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/* The same subject in any letter case, and for a space as for "_". NULL if this is no name. */
const char *lw_name_subject(struct lw_arena *arena, const char *name);

/* The name in lower case. NULL if this is no name's subject. */
const char *lw_name_of_subject(struct lw_arena *arena, const char *subject);

/* Whether whoever typed this meant many players: "@a", "*", "all", "everyone". */
bool lw_name_is_selector(const char *text);
