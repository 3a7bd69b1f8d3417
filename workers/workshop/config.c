/* Reads the workshop's settings, and finds each tier's scrap. */
#include "workers/workshop/config.h"

static const char *const scrap_files[LW_SCRAP_TIER_MAX] = {
    "elite_scrap_tiny.yml",  "elite_scrap_small.yml", "elite_scrap_medium.yml",
    "elite_scrap_large.yml", "elite_scrap_huge.yml",
};

static struct scrap_tier find_scrap(struct lw_loader *loader, const struct lw_catalog *catalog,
                                    uint32_t number)
{
    struct scrap_tier tier = {.tier = number, .file = scrap_files[number - 1]};
    const struct lw_custom_item *item = lw_catalog_item(catalog, tier.file);
    if (item != NULL && item->consumable == LW_CONSUMABLE_REPAIR_SCRAP && item->tier == number) {
        tier.scrap = item;
        return tier;
    }
    tier.why_not = lw_text_format(
        loader->arena, "Items from level %u%s cannot be scrapped, because %s is %s.",
        (number - 1) * LEVELS_PER_TIER,
        number < LW_SCRAP_TIER_MAX
            ? lw_text_format(loader->arena, " to %u", number * LEVELS_PER_TIER - 1)
            : " up",
        tier.file,
        item != NULL ? lw_text_format(loader->arena, "not repair_scrap of tier %u", number)
                     : "missing, disabled or invalid");
    struct lw_place folder = {"EliteMobs/customitems", 0};
    lw_report_warn(loader->report, item != NULL ? item->place : folder, "%s", tier.why_not);
    return tier;
}

const void *workshop_config_load(struct lw_loader *loader)
{
    struct workshop_config *config = LW_ALLOC(loader->arena, struct workshop_config, 1);
    config->catalog = lw_catalog_load(loader);
    for (uint32_t i = 0; i < LW_SCRAP_TIER_MAX; i++)
        config->tiers[i] = find_scrap(loader, config->catalog, i + 1);

    const struct lw_yaml *root = lw_loader_read(loader, SCRAPPER_FILE);
    config->scrap_chance = lw_yaml_fraction(root, "scrapChance", 0.75);
    config->scrap_chance_is_valid =
        root == NULL ? !lw_loader_has(loader, SCRAPPER_FILE) : lw_yaml_error_count(root) == 0;
    lw_yaml_warn_misspelt(root, "");
    return config;
}

const struct scrap_tier *workshop_tier_of(const struct workshop_config *config, double level)
{
    /* Levels round half up, so each tier starts half a level early. */
    uint32_t index = LW_SCRAP_TIER_MAX - 1;
    while (index > 0 && level < index * LEVELS_PER_TIER - 0.5)
        index--;
    return &config->tiers[index];
}
