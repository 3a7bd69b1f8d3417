/* Each skill's price and numbers, level by level. */
#include "workers/skills/explain.h"

#include <inttypes.h>

#define SECTION "Skills"

static const double percent = 100;

static void add_level(struct lw_sheet *sheet, const struct skill *skill, uint32_t level)
{
    lw_sheet_row(sheet, lw_text_format(sheet->arena, "%" PRIu32, level), NULL);
    lw_sheet_price(sheet, "Price", skill_price(skill, level - 1), "XP");
    for (size_t i = 0; i < skill->setting_count; i++) {
        const struct skill_setting *setting = &skill->settings[i];
        double value = skill_curve_at(&setting->curve, level);
        const char *heading = skill_spaced(sheet->arena, setting->name);
        if (setting->curve.is_switch)
            lw_sheet_text(sheet, heading, value != 0 ? "yes" : "no");
        else if (lw_text_equal(setting->name, "ChancePercent"))
            lw_sheet_chance(sheet, "Chance", value / percent);
        else
            lw_sheet_number(sheet, heading, value);
    }
    if (skill_cooldown_ms(skill, level) > 0)
        lw_sheet_number(sheet, "Cooldown Seconds", skill_curve_at(&skill->cooldown_seconds, level));
}

static void add_loot(struct lw_sheet *sheet, const struct skill *skill)
{
    const char *id = lw_text_format(sheet->arena, "%s loot", skill->name);
    const char *title = lw_text_format(sheet->arena, "%s: each draw", skill->display_name);
    lw_sheet_table(sheet, (struct lw_sheet_heading){SECTION, id, title, .rows = "Item"});
    for (size_t i = 0; i < skill->loot.odds.count; i++) {
        lw_sheet_row(sheet, skill->loot.items[i]->material, NULL);
        lw_sheet_number(sheet, "Amount", skill->loot.items[i]->amount);
        lw_sheet_chance(sheet, "Chance", skill->loot.odds.chances[i]);
    }
}

void skill_explain(struct lw_sheet *sheet, const struct skills_config *config,
                   const struct skill *skill)
{
    const char *title =
        lw_text_format(sheet->arena, "%s: %s", skill->group->display_name, skill->display_name);
    lw_sheet_table(sheet, (struct lw_sheet_heading){SECTION, skill->name, title, .rows = "Level"});
    lw_sheet_note(sheet, "At level 1: %s", skill_describe(sheet->arena, skill, 1));
    if (skill->usage[0] != '\0')
        lw_sheet_note(sheet, "Use: %s", skill_usage(sheet->arena, config, skill));
    for (uint32_t level = 1; level <= skill->max_level; level++)
        add_level(sheet, skill, level);
    if (skill->nature->has_loot)
        add_loot(sheet, skill);
}

void skills_explain(struct lw_sheet *sheet, const void *loaded)
{
    const struct skills_config *config = loaded;
    for (size_t i = 0; i < SKILL_COUNT; i++)
        if (config->skills[i].enabled)
            skill_explain(sheet, config, &config->skills[i]);
}
