/* The bosses' health and loot, as tables. */
#include "workers/boss/explain.h"

#include "elitemobs/loot.h"
#include "workers/boss/drops.h"

#define SECTION "Bosses"

/* The name without the placeholder for its level. */
static const char *title_of(struct lw_arena *arena, const struct boss_file *boss)
{
    const char *name = lw_text_trim(arena, boss_fill_name(arena, boss->as_phase->body->name, 0));
    return *name != '\0' ? name : boss->name;
}

static void explain_phases(struct lw_sheet *sheet, const struct boss_config *config,
                           const struct boss_file *boss, uint32_t level)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){.section = SECTION,
                                                    .id = boss->name,
                                                    .title = title_of(sheet->arena, boss),
                                                    .rows = "Phase"});
    BossPhaseSummary **phases = boss_phase_numbers(sheet->arena, config, boss, level);
    for (size_t i = 0; i < boss->phase_count; i++) {
        lw_sheet_row(sheet, phases[i]->file,
                     lw_text_format(sheet->arena, "%zu. %s", i + 1, phases[i]->file));
        lw_sheet_number(sheet, "Starts at % of health", phases[i]->fraction * 100);
        lw_sheet_number(sheet, "Health multiplier", boss->phases[i].file->health_multiplier);
        if (phases[i]->level == BOSS_LEVEL_DYNAMIC) {
            lw_sheet_text(sheet, "Level", "dynamic");
        } else {
            lw_sheet_number(sheet, "Level", phases[i]->level);
            lw_sheet_number(sheet, "Max health", phases[i]->max_health);
        }
    }
}

static void explain_drop(struct lw_sheet *sheet, const struct boss_loot_entry *entry)
{
    struct lw_arena *arena = sheet->arena;
    const BossDrop *drop = drop_of_entry(arena, entry, 1);
    const char *difficulties = lw_text_join(arena, (const char *const *)entry->difficulties.items,
                                            entry->difficulties.count, ", ");
    const char *id = drop->coins > 0 ? "Coins" : drop->label;
    const char *label = drop->item != NULL && drop->item->name[0] != '\0' ? drop->item->name : id;
    lw_sheet_row(sheet,
                 *difficulties != '\0' ? lw_text_format(arena, "%s at %s", id, difficulties) : id,
                 /* A command's text is not for the players' page. */
                 drop->times > 0 ? "A console command" : label);
    lw_sheet_chance(sheet, "Chance", drop->chance);
    lw_sheet_number(sheet, "Amount", drop->coins > 0 ? (double)drop->coins : entry->amount);
    if (*difficulties != '\0')
        lw_sheet_text(sheet, "Difficulty", "%s", difficulties);
    if (drop->n_permissions > 0)
        lw_sheet_text(
            sheet, "Needs", "%s",
            lw_text_join(arena, (const char *const *)drop->permissions, drop->n_permissions, ", "));
}

static void explain_loot(struct lw_sheet *sheet, const struct boss_file *boss, bool class_loot)
{
    struct lw_arena *arena = sheet->arena;
    const struct boss_file *last = boss->phases[boss->phase_count - 1].file;
    size_t count = 0;
    for (size_t i = 0; i < last->loot_count; i++)
        count += last->loot[i].drop->class_loot == class_loot;
    if (count == 0 || (class_loot && last->class_loot_chance <= 0))
        return;
    const char *what = class_loot ? "class loot" : "loot";
    lw_sheet_table(sheet, (struct lw_sheet_heading){
                              .section = SECTION,
                              .id = lw_text_format(arena, "%s %s", boss->name, what),
                              .title = lw_text_format(arena, "%s: %s", title_of(arena, boss), what),
                              .rows = "Drop",
                          });
    if (class_loot) {
        lw_sheet_note(sheet, "For each player who dealt a tenth of the max health. A pick takes "
                             "one of the other lines, by its kind of gear and the player's class, "
                             "and that line then rolls.");
        lw_sheet_row(sheet, "$pick", "A pick");
        lw_sheet_chance(sheet, "Chance", last->class_loot_chance);
    } else {
        lw_sheet_note(sheet, "Each line rolls on its own, for everyone who dealt damage.");
    }
    for (size_t i = 0; i < last->loot_count; i++)
        if (last->loot[i].drop->class_loot == class_loot)
            explain_drop(sheet, &last->loot[i]);
}

void boss_explain_one(struct lw_sheet *sheet, const struct boss_config *config,
                      const struct boss_file *boss, uint32_t level)
{
    explain_phases(sheet, config, boss, level);
    explain_loot(sheet, boss, false);
    explain_loot(sheet, boss, true);
}

static void explain_special_loot(struct lw_sheet *sheet, const struct lw_special_loot *special)
{
    lw_sheet_table(
        sheet, (struct lw_sheet_heading){
                   .section = SECTION, .id = "special", .title = "Special loot", .rows = "Item"});
    lw_sheet_note(sheet, "At most one item, for each player who dealt a tenth of the max health. A "
                         "strong boss has a health multiplier above 1. Some bosses drop none.");
    double strong = special->boss_chance + (1 - special->boss_chance) * special->normal_chance;
    const double *shares = lw_loot_chances(sheet->arena, &special->table);
    for (size_t i = 0; i < special->table.count; i++) {
        const struct lw_custom_item *item = special->table.items[i];
        lw_sheet_row(sheet, item->id, item->name[0] != '\0' ? item->name : NULL);
        lw_sheet_chance(sheet, "Strong boss", strong * shares[i]);
        lw_sheet_chance(sheet, "Other boss", special->normal_chance * shares[i]);
    }
}

void boss_explain(struct lw_sheet *sheet, const void *loaded)
{
    const struct boss_config *config = loaded;
    for (size_t i = 0; i < config->count; i++)
        if (!config->all[i]->later_phase || config->all[i]->phase_count > 1)
            boss_explain_one(sheet, config, config->all[i], BOSS_LEVEL_DYNAMIC);
    if (config->special_loot)
        explain_special_loot(sheet, &config->catalog->special);
}
