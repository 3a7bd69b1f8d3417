/* One file of customitems/. Private to this library. */
#pragma once

#include "elitemobs/catalog.h"

/* Returns NULL if the file is disabled, empty or invalid. Reports an empty or invalid one. */
struct lw_custom_item *lw_item_file_read(struct lw_loader *loader,
                                         const struct lw_enchantments *enchantments,
                                         const struct lw_document *file, bool shows_models);
