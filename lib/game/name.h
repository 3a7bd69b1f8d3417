/* The mailbox's subjects for players' names. */
#pragma once

#include <stdbool.h>

#include "base/arena.h"

/*
 * Returns the subject for a name, ignoring case and treating ' ' as '_'. NULL for an invalid name.
 */
const char *lw_name_subject(struct lw_arena *arena, const char *name);

/* Returns the name in lower case, or NULL if the subject does not stand for a name. */
const char *lw_name_of_subject(struct lw_arena *arena, const char *subject);

/* Whether the text selects many players: "@a", "*", "all", "everyone". */
bool lw_name_is_selector(const char *text);

/* The mailbox's subject for commands about everyone who is online. */
#define LW_ONLINE_SUBJECT "online"
