/* The enchantments that exist without a file. Private to this library. */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct lw_native_default {
    const char *name;
    uint32_t max_level;
};

struct lw_effect_default {
    const char *stem;
    uint32_t max_level;
    unsigned slots;
    const char *conflict;
};

/* Each ends with a row that has no name. */
extern const struct lw_native_default lw_native_defaults[];
extern const struct lw_effect_default lw_effect_defaults[];
