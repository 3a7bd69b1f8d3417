/* CrazyCrates' items. */
#pragma once

#include "workers/crates/import/stack.h"

/* An entry of a prize's Items. */
struct stack crazy_read_item(struct importer *importer, const struct lw_yaml *node);

/* What a menu shows for a material as the plugin writes it, or NULL. */
Item *crazy_read_look(struct importer *importer, const char *written);

/* The item that a prize shows, or NULL. */
Item *crazy_read_display(struct importer *importer, const struct lw_yaml *prize);
