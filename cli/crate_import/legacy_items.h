/* Items by the numbers and names that they had before Minecraft 1.13. */
#pragma once

#include <stddef.h>

struct legacy_item {
    unsigned id;
    const char *old_name; /* Bukkit's, of an item that is no block, if today's differs. */
    const char *variants; /* Today's name for each data value, parted by spaces. "-" is none. */
};

extern const struct legacy_item legacy_items[];
extern const size_t legacy_item_count;
