/* The chances of scrap and of the random pool, as tables. */
#include "workers/workshop/explain.h"

#include "elitemobs/loot.h"
#include "workers/workshop/config.h"

#define SECTION "Workshop"

static void explain_scrap(struct lw_sheet *sheet, const struct workshop_config *config)
{
    lw_sheet_table(sheet,
                   (struct lw_sheet_heading){
                       .section = SECTION, .id = "scrap", .title = "Scrap", .rows = "Scrap"});
    lw_sheet_note(sheet, "Each scrapped item is used up, and may give one scrap for its level.");
    for (uint32_t i = 0; i < LW_SCRAP_TIER_MAX; i++) {
        const struct scrap_tier *tier = &config->tiers[i];
        bool named = tier->scrap != NULL && tier->scrap->name[0] != '\0';
        lw_sheet_row(sheet, tier->file, named ? tier->scrap->name : NULL);
        lw_sheet_number(sheet, "From level", i * LEVELS_PER_TIER);
        if (tier->scrap == NULL || !config->scrap_chance_is_valid)
            lw_sheet_text(sheet, "Chance", "not available");
        else
            lw_sheet_chance(sheet, "Chance", config->scrap_chance);
        if (tier->scrap != NULL)
            lw_sheet_number(sheet, "Repairs", tier->tier * DURABILITY_PER_TIER);
    }
}

static void explain_pool(struct lw_sheet *sheet, const struct lw_catalog *catalog, bool for_shop)
{
    struct lw_item_table pool = lw_loot_pool(sheet->arena, catalog, for_shop);
    if (pool.count == 0)
        return;
    lw_sheet_table(sheet, (struct lw_sheet_heading){
                              .section = SECTION,
                              .id = for_shop ? "shop" : "drops",
                              .title = for_shop ? "A shop's random item" : "A random drop",
                              .rows = "Item",
                          });
    lw_sheet_note(sheet, "For a player who has every permission that these items ask for.");
    const double *chances = lw_loot_chances(sheet->arena, &pool);
    for (size_t i = 0; i < pool.count; i++) {
        const struct lw_custom_item *item = pool.items[i];
        lw_sheet_row(sheet, item->id, item->name[0] != '\0' ? item->name : NULL);
        lw_sheet_chance(sheet, "Chance", chances[i]);
    }
}

void workshop_explain(struct lw_sheet *sheet, const void *loaded)
{
    const struct workshop_config *config = loaded;
    explain_scrap(sheet, config);
    explain_pool(sheet, config->catalog, false);
    explain_pool(sheet, config->catalog, true);
}
