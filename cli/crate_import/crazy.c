/* Reads a crate of CrazyCrates. */
#include "base/checked.h"
#include "cli/crate_import/carry.h"
#include "cli/crate_import/crazy_items.h"
#include "cli/crate_import/crazy_odds.h"
#include "game/goods.h"
#include "workers/crates/config.h"

enum {
    MAX_RANGE_DEFAULT = 100,
    TIERS_MAX = 100,
    COSMIC_PRIZES_DEFAULT = 4,
    CASINO_PRIZES = 3,
    QUAD_PRIZES = 4,
};

static const double WEIGHT_MAX = 1e12;

static const struct uncarried crate_settings[] = {
    {"CrateType", "opening animations, which are the server's"},
    {"PhysicalKey", "physical keys; each crate has one virtual key of its own"},
    {"StartingKeys", "the keys that a new player starts with"},
    {"RequiredKeys", "the number of keys that an opening needs; it takes one"},
    {"OpeningBroadCast", "the broadcast of an opening"},
    {"Settings.Broadcast.Toggle", "the broadcast of a win"},
    {"Settings.Rewards.Re-Roll-Spin", "re-rolls"},
    {"Prize-Message", "chat messages to the winner"},
    {"opening-command.toggle", "commands that run at every opening"},
    {"Preview", "the look of preview menus"},
};

static const struct uncarried prize_settings[] = {
    {"Messages", "chat messages to the winner"},
    {"Firework", "fireworks"},
    {"Glowing", "the glow of shown items"},
    {"Player", "the skins of shown heads"},
    {"BlackListed-Permissions", "permissions that bar a reward; every player can win it"},
    {"Alternative-Prize.Toggle", "alternative prizes"},
    {"Settings.Max-Pulls", "win limits for the whole server"},
    {"Settings.Broadcast.Toggle", "the broadcast of a win"},
};

/* Whether the entries have weights, as in newer versions, rather than chances. */
static bool has_weights(const struct lw_yaml *entries)
{
    LW_YAML_EACH (entry, entries)
        if (lw_yaml_get(entry, "Weight") != NULL)
            return true;
    return false;
}

static double weight_of(const struct lw_yaml *entry)
{
    return LW_MAX(lw_yaml_number(entry, "Weight", 0, -WEIGHT_MAX, WEIGHT_MAX), 0);
}

/*
 * An entry passes if a roll is from 1 to its Chance. A prize rolls 1 to MaxRange, and a tier 0 to
 * one less. Bukkit reads both settings as whole numbers, so a Chance of 0.5 never passes.
 */
static double passes(const struct lw_yaml *entry, bool is_tier)
{
    double range = floor(lw_yaml_number(entry, "MaxRange", MAX_RANGE_DEFAULT, 1, INT32_MAX));
    double chance =
        floor(lw_yaml_number(lw_yaml_require(entry, "Chance"), "", 0, INT32_MIN, INT32_MAX));
    return LW_MAX(LW_MIN(chance, is_tier ? range - 1 : range), 0) / range;
}

static bool is_in_tier(const struct lw_yaml *prize, const struct lw_yaml *tier)
{
    LW_YAML_EACH (name, lw_yaml_list(prize, "Tiers"))
        if (lw_text_equal_any_case(name->text, tier->key))
            return true;
    return false;
}

/* Each prize's chance in one draw: among those of the tier, or among all for NULL. */
static double *prize_chances(struct lw_arena *arena, const struct lw_yaml *prizes,
                             const struct lw_yaml *tier)
{
    bool weighted = has_weights(prizes);
    double *odds = LW_ALLOC(arena, double, prizes->count);
    for (size_t i = 0; i < prizes->count; i++)
        if (tier == NULL || is_in_tier(prizes->items[i], tier))
            odds[i] = weighted ? weight_of(prizes->items[i]) : passes(prizes->items[i], false);
    if (weighted)
        crazy_by_weight(odds, prizes->count);
    else
        crazy_among_passing(arena, odds, prizes->count);
    return odds;
}

static double *cosmic_tier_odds(struct lw_arena *arena, const struct lw_yaml *tiers)
{
    bool weighted = has_weights(tiers);
    double *odds = LW_ALLOC(arena, double, tiers->count);
    for (size_t i = 0; i < tiers->count; i++)
        odds[i] = weighted ? weight_of(tiers->items[i]) : passes(tiers->items[i], true);
    if (weighted)
        crazy_by_weight(odds, tiers->count);
    else
        crazy_first_passing(odds, tiers->count);
    return odds;
}

/* A tier's own chance plays no part: each of three rows names its tier, or takes any evenly. */
static double *casino_tier_odds(struct lw_arena *arena, const struct lw_yaml *root,
                                const struct lw_yaml *tiers)
{
    bool any = lw_yaml_get(root, "random") == NULL || lw_yaml_bool(root, "random.toggle", false);
    double *odds = LW_ALLOC(arena, double, tiers->count);
    for (int row = 1; row <= CASINO_PRIZES; row++) {
        const char *path = lw_text_format(arena, "random.types.row-%d", row);
        const char *name = lw_yaml_word(root, path, "");
        bool found = any;
        for (size_t i = 0; i < tiers->count; i++) {
            bool named = lw_text_equal_any_case(tiers->items[i]->key, name);
            odds[i] += any || named;
            found |= named;
        }
        if (!found)
            lw_yaml_error(lw_yaml_at(root, path),
                          "Row %d names no tier of this crate, so the plugin does not open it.",
                          row);
    }
    crazy_by_weight(odds, tiers->count);
    return odds;
}

static double *tiered_chances(struct lw_arena *arena, const struct lw_yaml *prizes,
                              const struct lw_yaml *tiers, const double *tier_odds)
{
    double *odds = LW_ALLOC(arena, double, prizes->count);
    for (size_t i = 0; i < tiers->count; i++) {
        const double *within = prize_chances(arena, prizes, tiers->items[i]);
        for (size_t j = 0; j < prizes->count; j++)
            odds[j] += tier_odds[i] * within[j];
    }
    /* A tier with no prize paid nothing. */
    crazy_by_weight(odds, prizes->count);
    return odds;
}

static void warn_of_several_prizes(const struct lw_yaml *root, const char *type, uint32_t count)
{
    if (count > 1)
        lw_yaml_warn(lw_yaml_at(root, "CrateType"),
                     "Not carried: a %s key draws %u prizes, and here a key draws one, with the "
                     "same chances. Give %u keys for each.",
                     type, count, count);
}

static const double *find_chances(struct importer *importer, const struct lw_yaml *root,
                                  const struct lw_yaml *prizes)
{
    struct lw_arena *arena = importer->arena;
    const char *type = lw_yaml_word(root, "CrateType", "");
    bool is_cosmic = lw_text_equal_any_case(type, "Cosmic");
    bool is_casino = lw_text_equal_any_case(type, "Casino");
    if (is_cosmic)
        warn_of_several_prizes(root, "Cosmic",
                               lw_yaml_u32(root, "Crate-Type-Settings.Total-Prize-Amount",
                                           COSMIC_PRIZES_DEFAULT, 0, INT32_MAX));
    else if (is_casino)
        warn_of_several_prizes(root, "Casino", CASINO_PRIZES);
    else if (lw_text_equal_any_case(type, "QuadCrate"))
        warn_of_several_prizes(root, "QuadCrate", QUAD_PRIZES);

    const struct lw_yaml *tiers = is_cosmic || is_casino ? lw_yaml_map(root, "Tiers") : NULL;
    if (tiers != NULL && tiers->count > TIERS_MAX) {
        lw_yaml_error(tiers, "A crate may have at most %d tiers.", TIERS_MAX);
        tiers = NULL;
    }
    if (tiers == NULL)
        return prize_chances(arena, prizes, NULL);
    return tiered_chances(arena, prizes, tiers,
                          is_cosmic ? cosmic_tier_odds(arena, tiers)
                                    : casino_tier_odds(arena, root, tiers));
}

/* Versions with weights give the shown item for a prize that lists nothing; the first gave nothing.
 */
static void pay_empty_prize(struct importer *importer, const struct lw_yaml *node,
                            struct imported_reward *reward)
{
    bool gives_shown = lw_yaml_get(node, "Weight") != NULL && reward->shown != NULL;
    lw_yaml_warn(node, "The prize '%s' lists no items and no commands, so it gives %s.", reward->id,
                 gives_shown ? "the item that it shows" : "nothing");
    if (!gives_shown)
        return;
    Item *item = lw_item_with_amount(importer->arena, reward->shown, reward->shown->amount);
    item->name = LW_BORROW(reward->name);
    LW_APPEND(importer->arena, reward->actions, reward->action_count, {.item = item});
}

static struct imported_reward read_prize(struct importer *importer, const struct lw_yaml *root,
                                         const struct lw_yaml *node, struct imported_crate *crate)
{
    struct lw_texts tiers = lw_yaml_texts(node, "Tiers");
    struct imported_reward reward = {
        .id = node->key,
        .name = lw_yaml_text(node, "DisplayName", ""),
        .rarity = tiers.count == 1 ? tiers.items[0] : "",
        .shown = crazy_read_display(importer, node),
        .lore = carry_lore(importer, node,
                           lw_yaml_get(node, "DisplayLore") != NULL ? "DisplayLore" : "Lore"),
    };
    const struct lw_yaml *items = lw_yaml_get(node, "Items");
    LW_YAML_EACH (
        entry, items != NULL && items->kind == LW_YAML_MAP ? items : lw_yaml_list(node, "Items")) {
        struct stack given = crazy_read_item(importer, entry);
        carry_item(importer, entry, given.item, given.cause, crate, &reward);
    }
    bool has_editor_items = carry_is_in_use(node, "Editor-Items");
    LW_YAML_EACH (entry, lw_yaml_list(node, "Editor-Items")) {
        struct stack given = stack_from_bukkit(importer, entry);
        carry_item(importer, entry, given.item, given.cause, crate, &reward);
    }
    carry_commands(importer, lw_yaml_list(root, "Prize-Commands"), &reward);
    carry_commands(importer, lw_yaml_list(node, "Commands"), &reward);
    if (reward.action_count == 0 && !has_editor_items && !carry_is_in_use(node, "Items"))
        pay_empty_prize(importer, node, &reward);
    carry_none_of(importer, node, prize_settings, LW_COUNT(prize_settings));
    return reward;
}

static void read_icon(struct importer *importer, const struct lw_yaml *root,
                      struct imported_crate *crate)
{
    crate->icon = crazy_read_look(importer, lw_yaml_word(root, "Item", ""));
    crate->icon_lore = carry_lore(importer, root, "Lore");
    crate->icon_hidden = !lw_yaml_bool(root, "InGUI", true);
    /* The plugin counts slots from 1. */
    int64_t slot = lw_yaml_int(root, "Slot", 0, INT32_MIN, INT32_MAX);
    crate->icon_slot = slot >= 1 && slot <= MENU_SLOTS ? (int)slot - 1 : NO_SLOT;
    if (lw_yaml_bool(root, "Hologram.Toggle", false))
        crate->hologram = carry_lore(importer, root, "Hologram.Message");
}

void import_crazy_crate(struct importer *importer, const struct lw_yaml *root,
                        struct imported_crate *crate)
{
    root = lw_yaml_map(root, "Crate");
    crate->plugin = "CrazyCrates";
    crate->name = lw_yaml_text(root, "Name", lw_yaml_text(root, "CrateName", crate->id));
    read_icon(importer, root, crate);
    carry_none_of(importer, root, crate_settings, LW_COUNT(crate_settings));
    const struct lw_yaml *prizes = lw_yaml_map(root, "Prizes");
    if (prizes == NULL)
        return;
    if (prizes->count > CRATE_REWARDS_MAX) {
        lw_yaml_error(prizes, "A crate may have at most %d rewards.", CRATE_REWARDS_MAX);
        return;
    }
    const double *chances = find_chances(importer, root, prizes);
    for (size_t i = 0; i < prizes->count; i++) {
        struct imported_reward reward = read_prize(importer, root, prizes->items[i], crate);
        reward.chance = chances[i];
        LW_APPEND(importer->arena, crate->rewards, crate->reward_count, reward);
    }
}
