/* Items that a plugin saved as the game's binary NBT, turned into SNBT. */
#pragma once

#include "base/text.h"

/* Each gives NULL for anything that is not one whole compound. */

/* The bytes as one number in base 32, as ExcellentCrates wrote them before version 6. */
const char *nbt_from_base32(struct lw_arena *arena, const char *text);

/* Base64 of gzip, as Paper serialises an item and CrazyCrates' editor stores it. */
const char *nbt_from_base64(struct lw_arena *arena, const char *text);
