/* Minecraft's colour codes: &6, §l, &#ffaa00, <gold>, <gradient:red:blue>. */
#pragma once

#include "base/text.h"

/* The text without them, trimmed. */
const char *lw_without_colours(struct lw_arena *arena, const char *text);
