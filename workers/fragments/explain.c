/* What each block and mob pays, and what raises it. */
#include "workers/fragments/explain.h"

#include "workers/fragments/config.h"

#define SECTION "Fragments"

static const double percent = 100;

static void add_sources(struct lw_sheet *sheet, const struct lw_map *sources,
                        struct lw_sheet_heading heading)
{
    lw_sheet_table(sheet, heading);
    for (size_t i = 0; i < sources->count; i++) {
        for (const struct source *source = sources->entries[i].value; source != NULL;
             source = source->hidden) {
            const char *name = source->name;
            if (source->realms.count > 0)
                name = lw_text_format(sheet->arena, "%s in %s", name,
                                      lw_realms_join(sheet->arena, source->realms));
            lw_sheet_row(sheet, name, NULL);
            lw_sheet_chance(sheet, "Chance", source->chance_percent / percent);
            lw_sheet_number(sheet, "Fragments", source->amount);
        }
    }
}

static void add_rules(struct lw_sheet *sheet, const struct fragments_config *config)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){SECTION, "rules", "Rules", .rows = "Case"});
    lw_sheet_row(sheet, "placed", "A block that a player placed");
    lw_sheet_text(sheet, "Pays", config->placed_blocks_pay ? "in full" : "nothing");
    lw_sheet_row(sheet, "sneaking", "A stacked mob, killed while sneaking");
    lw_sheet_text(sheet, "Pays", config->sneaking_pays_stack ? "for the stack" : "for one");
    lw_sheet_row(sheet, "standing", "A stacked mob, killed while standing");
    lw_sheet_text(sheet, "Pays", config->standing_pays_stack ? "for the stack" : "for one");
    for (size_t i = 0; i < config->world_blacklist.count; i++) {
        const char *world = config->world_blacklist.items[i];
        lw_sheet_row(sheet, lw_text_format(sheet->arena, "world:%s", world),
                     lw_text_format(sheet->arena, "Anything in the world %s", world));
        lw_sheet_text(sheet, "Pays", "nothing");
    }
}

static void add_bonuses(struct lw_sheet *sheet, const struct fragments_config *config)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){SECTION, "bonus", "Bonuses", .rows = "Bonus"});
    lw_sheet_note(sheet, "Of those that a player has, only the first applies.");
    for (size_t i = 0; i < config->bonus_count; i++) {
        lw_sheet_row(sheet, config->bonuses[i].name, NULL);
        lw_sheet_number(sheet, "Extra (%)", config->bonuses[i].percent);
    }
}

void fragments_explain(struct lw_sheet *sheet, const void *loaded)
{
    const struct fragments_config *config = loaded;
    const struct lw_map *blocks = &config->sources[SOURCE_BLOCK];
    const struct lw_map *mobs = &config->sources[SOURCE_ENTITY];
    if (blocks->count + mobs->count == 0)
        return;
    if (blocks->count > 0)
        add_sources(sheet, blocks,
                    (struct lw_sheet_heading){SECTION, "blocks", "Blocks", .rows = "Block"});
    if (mobs->count > 0)
        add_sources(sheet, mobs,
                    (struct lw_sheet_heading){SECTION, "entities", "Mobs", .rows = "Mob"});
    if (config->bonus_count > 0)
        add_bonuses(sheet, config);
    add_rules(sheet, config);
}
