/* CrazyCrates' items. */
#pragma once

#include "cli/crate_import/import.h"

/* From "Item:276, Amount:1, DAMAGE_ALL:2", or a map. NULL if it cannot be carried, with *cause. */
Item *crazy_read_item(struct importer *importer, const struct lw_yaml *node, const char **cause);

/* What a prize shows. NULL if it has nothing that can be carried. */
Item *crazy_read_display(struct importer *importer, const struct lw_yaml *prize);
