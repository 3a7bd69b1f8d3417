/* The workshop's settings, from EliteMobs/, and its fixed scale of scrap. */
#pragma once

#include "elitemobs/catalog.h"

#define SCRAPPER_FILE "EliteMobs/menus/scrapper_menu.yml"

enum {
    LEVELS_PER_TIER = 50,
    DURABILITY_PER_TIER = 100,
};

struct scrap_tier {
    uint32_t tier;
    const char *file;
    const struct lw_custom_item *scrap; /* NULL if items of this tier cannot be scrapped. */
    const char *why_not;                /* Then, a sentence. */
};

struct workshop_config {
    const struct lw_catalog *catalog;
    bool scrap_chance_is_valid; /* If not, nothing is scrapped. */
    double scrap_chance;
    struct scrap_tier tiers[LW_SCRAP_TIER_MAX];
};

/* Returns a struct workshop_config. */
const void *workshop_config_load(struct lw_loader *loader);

/* The tier of scrap that an item of this level gives. */
const struct scrap_tier *workshop_tier_of(const struct workshop_config *config, double level);
