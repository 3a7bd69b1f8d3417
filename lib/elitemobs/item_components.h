/* Turns the parts of an item file that only game servers use into Minecraft data components. */
#pragma once

#include "files/loader.h"

/* Whether players have EliteMobs' resource pack. Without it, an item's model shows as an error. */
bool lw_item_models_are_shown(struct lw_loader *loader);

/* The item's model and potion effects as SNBT, or "" if it has neither. */
const char *lw_item_components(const struct lw_yaml *root, bool shows_models);
