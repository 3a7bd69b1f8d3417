/* Minecraft's colour codes: &6, §l, &#ffaa00, <gold>, <gradient:red:blue>. */
#pragma once

#include "base/text.h"

/* Returns the text with its colour codes removed, trimmed. */
const char *lw_without_colours(struct lw_arena *arena, const char *text);
