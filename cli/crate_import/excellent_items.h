/* ExcellentCrates' items, which are the game's own SNBT. */
#pragma once

#include "cli/crate_import/import.h"

struct excellent_item {
    Item *item;        /* NULL if it cannot be carried. */
    const char *cause; /* Then, why. */
    /* To show in a menu. The item itself keeps them exactly, among its components. */
    const char *name;
    struct lw_texts lore;
};

/* Takes NULL. */
struct excellent_item excellent_read_item(struct importer *importer, const struct lw_yaml *node);
