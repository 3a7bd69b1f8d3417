/* Minecraft's names for blocks and entities, today's and yesterday's. names.h reads them. */
#pragma once

#include <stddef.h>

enum {
    LEGACY_DATA_VALUES = 16
};

struct legacy_block {
    unsigned id;
    const char *bukkit_name;
    const char *vanilla_name; /* NULL if it is Bukkit's. */
    /* Today's block for each data value. With the first alone, every value means it. */
    const char *blocks[LEGACY_DATA_VALUES];
};

struct renamed {
    const char *old_name;
    const char *name;
};

extern const char *const modern_blocks[], *const modern_entities[];
extern const size_t modern_block_count, modern_entity_count;

extern const struct legacy_block legacy_blocks[];
extern const struct renamed renamed_blocks[], renamed_entities[];
extern const size_t legacy_block_count, renamed_block_count, renamed_entity_count;
