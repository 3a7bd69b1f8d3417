/* The enchanter's prices, odds and caps, as tables. */
#include "workers/enchant/explain.h"

#define SECTION "Enchanting"

enum {
    /* Few items get past this weight, so the tables go on in strides. */
    EVERY_WEIGHT_UP_TO = 30,
    WEIGHT_STRIDE = 10,
};

static void begin_odds(struct lw_sheet *sheet, bool has_ticket)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){
                              .section = SECTION,
                              .id = has_ticket ? "ticket" : "odds",
                              .title = has_ticket ? "With a lucky ticket" : "Without a ticket",
                              .rows = "Weight",
                          });
    lw_sheet_note(sheet, "An item's weight is the sum of its enchantments' levels.");
}

static void add_weight(struct lw_sheet *sheet, const struct enchant_config *config, uint32_t weight,
                       bool has_ticket)
{
    static const char *const columns[FATE_COUNT] = {
        [FATE_SUCCESS] = "Success",
        [FATE_CRITICAL] = "Critical",
        [FATE_CHALLENGE] = "Challenge",
        [FATE_FAILURE] = "Failure",
    };
    struct enchant_odds odds = enchant_odds(&config->chances, weight, has_ticket);
    lw_sheet_row(sheet, lw_text_format(sheet->arena, "%u", weight), NULL);
    lw_sheet_price(sheet, "Price", enchant_price(weight), config->currency_name);
    for (enum enchant_fate fate = 0; fate < FATE_COUNT; fate++)
        lw_sheet_chance(sheet, columns[fate], odds.chances[fate]);
}

void enchant_explain_weight(struct lw_sheet *sheet, const struct enchant_config *config,
                            uint32_t weight, bool has_ticket)
{
    begin_odds(sheet, has_ticket);
    add_weight(sheet, config, weight, has_ticket);
}

static void explain_odds(struct lw_sheet *sheet, const struct enchant_config *config,
                         bool has_ticket)
{
    begin_odds(sheet, has_ticket);
    for (uint32_t weight = 0; weight <= ENCHANT_WEIGHT_MAX; weight++)
        if (weight <= EVERY_WEIGHT_UP_TO || weight % WEIGHT_STRIDE == 0 ||
            weight == ENCHANT_WEIGHT_MAX)
            add_weight(sheet, config, weight, has_ticket);
}

static void explain_terms(struct lw_sheet *sheet, const struct enchant_config *config)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){
                              .section = SECTION, .id = "terms", .title = "Terms", .rows = "Term"});
    lw_sheet_row(sheet, "luckyTicketMultiplier", "A ticket multiplies success by");
    lw_sheet_number(sheet, "Value", config->chances.ticket_multiplier);
    lw_sheet_row(sheet, "criticalFailureChanceV2", "Of what fails, the item is destroyed in");
    lw_sheet_chance(sheet, "Value", config->chances.critical);
    lw_sheet_row(sheet, "challengeChance", "Of the rest, a boss fight starts in");
    lw_sheet_chance(sheet, "Value", config->chances.challenge);
    lw_sheet_row(sheet, "criticalFailureChanceDuringChallengeChance",
                 "Of lost fights, the item is destroyed in");
    lw_sheet_chance(sheet, "Value", config->loss_destroys_chance);
}

static void explain_caps(struct lw_sheet *sheet, const struct lw_map *by_name)
{
    lw_sheet_table(sheet, (struct lw_sheet_heading){.section = SECTION,
                                                    .id = "caps",
                                                    .title = "Highest levels",
                                                    .rows = "Enchantment"});
    for (size_t i = 0; i < by_name->count; i++) {
        const struct lw_enchantment *enchantment = by_name->entries[i].value;
        if (!enchantment->enabled || !lw_text_equal(by_name->entries[i].key, enchantment->name))
            continue;
        lw_sheet_row(sheet, enchantment->name, NULL);
        lw_sheet_number(sheet, "Level", enchantment->max_level);
    }
}

void enchant_explain(struct lw_sheet *sheet, const void *loaded)
{
    const struct enchant_config *config = loaded;
    if (!config->odds_are_valid)
        return;
    explain_terms(sheet, config);
    explain_odds(sheet, config, false);
    explain_odds(sheet, config, true);
    explain_caps(sheet, &config->catalog->enchantments.by_name);
}
