/*
 * Makes text from players, servers and files safe to show. A character that would end the line,
 * control a terminal, reverse the text's direction or be invisible is written as JSON would escape
 * it: \n, \u202e. A byte that is not UTF-8 is written \xff. All other text, in any script, is
 * unchanged.
 */
#pragma once

#include <stdio.h>

#include "base/text.h"

void lw_visible_write(FILE *out, struct lw_bytes text);

/* The same as a string in the arena. */
const char *lw_visible(struct lw_arena *arena, const char *text);
