/* What the game's own loot tables can drop. generate_drop_tables.py writes the tables. */
#pragma once

#include <stdint.h>

struct drop_limit {
    const char *material;
    uint32_t most;
};

struct drop_table {
    const char *source;
    const struct drop_limit *limits; /* Up to the first with no material. */
};

/* Each array ends with a table that has no source. */
extern const struct drop_table drops_of_animals[];
extern const struct drop_table drops_of_blocks[];

extern const struct drop_table drops_of_fish;    /* The four fish. */
extern const struct drop_table drops_of_fishing; /* Those, the junk and the treasure. */
extern const struct drop_table drops_of_brewing; /* What a brewing stand takes as an ingredient. */
