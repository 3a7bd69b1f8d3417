/* Reads a crate of CrazyCrates. */
#include "base/checked.h"
#include "game/goods.h"
#include "workers/crates/config.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/crazy_items.h"
#include "workers/crates/import/crazy_odds.h"

enum {
    MAX_RANGE_DEFAULT = 100,
    TIERS_MAX = 100,
    COSMIC_PRIZES_DEFAULT = 4,
    CASINO_PRIZES = 3,
    QUAD_PRIZES = 4,
};

static const double ROUNDING = 1e-9;

static const struct uncarried crate_settings[] = {
    {"CrateType", "opening animations, which are the server's"},
    {"PhysicalKey", "physical keys; each crate has one virtual key of its own"},
    {"StartingKeys", "the keys that a new player starts with"},
    {"Settings.Disabled-Worlds", "the worlds in which a crate does not open"},
    {"OpeningBroadCast", "the broadcast of an opening"},
    {"Settings.Rewards.Re-Roll-Spin", "re-rolls"},
    {"Prize-Message", "chat messages to the winner"},
    {"Preview", "the look of preview menus"},
};

static const struct uncarried prize_settings[] = {
    {"Messages", "chat messages to the winner"},
    {"Firework", "fireworks"},
    {"Glowing", "the glow of shown items"},
    {"Player", "the skins of shown heads"},
};

/* Whether the entries have weights, as in newer versions, rather than chances. */
static bool has_weights(const struct lw_yaml *entries)
{
    LW_YAML_EACH (entry, entries)
        if (lw_yaml_get(entry, "Weight") != NULL)
            return true;
    return false;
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
    LW_YAML_EACH (name, lw_yaml_get(prize, "Tiers"))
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
            odds[i] = weighted ? carry_weight(prizes->items[i], "Weight")
                               : passes(prizes->items[i], false);
    if (weighted)
        crazy_by_weight(odds, prizes->count);
    else
        crazy_among_passing(odds, prizes->count);
    return odds;
}

static double *cosmic_tier_odds(struct lw_arena *arena, const struct lw_yaml *tiers)
{
    bool weighted = has_weights(tiers);
    double *odds = LW_ALLOC(arena, double, tiers->count);
    for (size_t i = 0; i < tiers->count; i++)
        odds[i] =
            weighted ? carry_weight(tiers->items[i], "Weight") : passes(tiers->items[i], true);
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
    return odds;
}

static const double *find_chances(struct importer *importer, const struct lw_yaml *root,
                                  const struct lw_yaml *prizes)
{
    struct lw_arena *arena = importer->arena;
    const char *type = lw_yaml_word(root, "CrateType", "");
    bool is_cosmic = lw_text_equal_any_case(type, "Cosmic");
    bool is_casino = lw_text_equal_any_case(type, "Casino");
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

static int64_t count_prizes(const struct lw_yaml *root)
{
    const char *type = lw_yaml_word(root, "CrateType", "");
    if (lw_text_equal_any_case(type, "Cosmic"))
        return lw_yaml_int(root, "Crate-Type-Settings.Total-Prize-Amount", COSMIC_PRIZES_DEFAULT, 1,
                           INT32_MAX);
    if (lw_text_equal_any_case(type, "Casino"))
        return CASINO_PRIZES;
    return lw_text_equal_any_case(type, "QuadCrate") ? QUAD_PRIZES : 1;
}

/* A player must hold RequiredKeys, and the plugin's config.yml says whether it takes them all. */
static int64_t count_keys(struct importer *importer, const struct lw_yaml *root)
{
    int64_t keys = lw_yaml_int(root, "RequiredKeys", 0, INT32_MIN, INT32_MAX);
    if (keys <= 1)
        return 1;
    const struct lw_yaml *node = lw_yaml_at(root, "RequiredKeys");
    const struct lw_yaml *takes_all =
        lw_yaml_get(import_read_beside(importer, "config.yml"), "crate.use-required-keys");
    if (takes_all == NULL)
        lw_yaml_warn(node,
                     "No config.yml sets 'use-required-keys', so an opening takes all the "
                     "keys that it requires. If the plugin took one, set keysPerOpening to 1.");
    if (lw_yaml_bool(takes_all, "", true))
        return keys;
    carry_not(importer, node, "the number of keys that a player must hold to spend one");
    return 1;
}

enum empty_prize {
    EMPTY_GIVES_NOTHING,
    EMPTY_GIVES_SHOWN,
    EMPTY_IS_AMBIGUOUS,
};

/*
 * Only versions 3.0 to 3.7 give the shown item for a prize that lists nothing. Weights came after
 * them, items by number and a folder spelt "Crates" before them, and a prize's `Settings` during
 * them.
 */
static enum empty_prize judge_empty_prizes(const struct importer *importer,
                                           const struct lw_yaml *prizes)
{
    if (importer->version != 0)
        return importer->version >= IMPORT_VERSION(3, 0) && importer->version < IMPORT_VERSION(3, 8)
                   ? EMPTY_GIVES_SHOWN
                   : EMPTY_GIVES_NOTHING;
    if (has_weights(prizes))
        return EMPTY_GIVES_NOTHING;
    bool has_old_folder = lw_text_starts_with(prizes->place.file, "Crates/");
    enum empty_prize verdict = has_old_folder ? EMPTY_GIVES_NOTHING : EMPTY_IS_AMBIGUOUS;
    LW_YAML_EACH (prize, prizes) {
        if (strspn(carry_text(prize, "DisplayItem", ""), "0123456789") > 0)
            return EMPTY_GIVES_NOTHING;
        if (lw_yaml_get(prize, "Settings") != NULL)
            verdict = EMPTY_GIVES_SHOWN;
    }
    return verdict;
}

static void pay_empty_prize(struct importer *importer, const struct lw_yaml *node,
                            enum empty_prize verdict, struct imported_crate *crate,
                            struct imported_reward *reward)
{
    if (verdict == EMPTY_IS_AMBIGUOUS) {
        carry_switch_off(importer, node, crate,
                         "The prize '%s' lists no items and no commands. CrazyCrates 3.0 to 3.7 "
                         "gave the item that it shows, and other versions nothing, so import "
                         "again with --plugin-version",
                         reward->id);
        return;
    }
    lw_yaml_warn(node, "The prize '%s' lists no items and no commands, so it gives %s.", reward->id,
                 verdict == EMPTY_GIVES_SHOWN
                     ? "the item that it shows, as in CrazyCrates 3.0 to 3.7. For another version, "
                       "give --plugin-version"
                     : "nothing of its own");
    if (verdict == EMPTY_GIVES_NOTHING)
        return;
    Item *item = NULL;
    if (reward->shown != NULL) {
        item = lw_item_with_amount(importer->arena, reward->shown, reward->shown->amount);
        item->name = LW_BORROW(reward->name);
    }
    carry_item(importer, node, item, "the item that it shows has no plain name today", crate,
               reward);
}

static void read_items(struct importer *importer, const struct lw_yaml *node,
                       struct imported_crate *crate, struct imported_reward *reward)
{
    const struct lw_yaml *items = lw_yaml_get(node, "Items");
    LW_YAML_EACH (entry, items != NULL && items->kind == LW_YAML_MAP ? items : carry_list(items)) {
        if (!import_has_room(importer, entry))
            return;
        struct stack given = crazy_read_item(importer, entry);
        carry_item(importer, entry, given.item, given.cause, crate, reward);
    }
    LW_YAML_EACH (entry, carry_list(lw_yaml_get(node, "Editor-Items"))) {
        if (!import_has_room(importer, entry))
            return;
        struct stack given = stack_from_bukkit(importer, entry);
        if (!given.is_empty)
            carry_item(importer, entry, given.item, given.cause, crate, reward);
    }
}

/* The plugin counts the pulls so far in data.yml, so the limit here is what is left of them. */
static void read_pulls(struct importer *importer, const struct lw_yaml *node,
                       const struct imported_crate *crate, struct imported_reward *reward)
{
    int64_t limit = lw_yaml_int(node, "Settings.Max-Pulls", -1, INT32_MIN, INT32_MAX);
    if (limit < 1)
        return;
    const char *path = lw_text_format(importer->arena, "Prizes.%s.%s.Pulls",
                                      lw_path_stem(importer->arena, crate->file), node->key);
    const struct lw_yaml *data = import_read_beside(importer, "data.yml");
    if (data == NULL)
        carry_not(importer, node, "the pulls so far, since the plugin's data.yml cannot be read");
    reward->global_win_limit = limit - lw_yaml_int(data, path, 0, 0, INT32_MAX);
    if (reward->global_win_limit <= 0)
        reward->chance = 0;
}

/* Players who are barred from a prize get its alternative, with the prize's own chance. */
static void add_alternative(struct importer *importer, const struct lw_yaml *root,
                            const struct lw_yaml *prize, struct imported_crate *crate)
{
    const struct imported_reward *barred = &crate->rewards[crate->reward_count - 1];
    const struct lw_yaml *node = lw_yaml_map(prize, "Alternative-Prize");
    if (barred->blocked_by.count == 0 || barred->chance == 0 ||
        !lw_yaml_bool(node, "Toggle", false))
        return;
    struct imported_reward reward = {
        .id = lw_text_format(importer->arena, "%s-alternative", barred->id),
        .name = "",
        .rarity = barred->rarity,
        .chance = barred->chance,
        .allowed_by = barred->blocked_by,
    };
    read_items(importer, node, crate, &reward);
    carry_commands(importer, lw_yaml_get(root, "Prize-Commands"), crate, &reward);
    carry_commands(importer, lw_yaml_get(node, "Commands"), crate, &reward);
    LW_APPEND(importer->arena, crate->rewards, crate->reward_count, reward);
}

static struct imported_reward read_prize(struct importer *importer, const struct lw_yaml *root,
                                         const struct lw_yaml *node, double chance,
                                         enum empty_prize empty, struct imported_crate *crate)
{
    struct lw_texts tiers = lw_yaml_texts(node, "Tiers");
    struct imported_reward reward = {
        .id = node->key,
        .name = carry_text(node, "DisplayName", ""),
        .rarity = tiers.count == 1 ? tiers.items[0] : "",
        .chance = chance,
        .shown = crazy_read_display(importer, node),
        .lore = carry_lore(importer, node,
                           lw_yaml_get(node, "DisplayLore") != NULL ? "DisplayLore" : "Lore"),
    };
    read_items(importer, node, crate, &reward);
    if (chance > 0 && !carry_is_in_use(node, "Items") && !carry_is_in_use(node, "Editor-Items") &&
        !carry_is_in_use(node, "Commands"))
        pay_empty_prize(importer, node, empty, crate, &reward);
    carry_commands(importer, lw_yaml_get(root, "Prize-Commands"), crate, &reward);
    carry_commands(importer, lw_yaml_get(node, "Commands"), crate, &reward);
    read_pulls(importer, node, crate, &reward);
    reward.blocked_by = carry_permissions(importer->arena, node, "BlackListed-Permissions");
    reward.announced = lw_yaml_bool(node, "Settings.Broadcast.Toggle", false) ||
                       lw_yaml_bool(root, "Settings.Broadcast.Toggle", false);
    if (reward.announced)
        carry_not(importer, node, "the text of a broadcast; set 'announceMessage' to change ours");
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
    crate->name = carry_text(root, "Name", carry_text(root, "CrateName", crate->id));
    read_icon(importer, root, crate);
    carry_none_of(importer, root, crate_settings, LW_COUNT(crate_settings));
    const struct lw_yaml *prizes = lw_yaml_map(root, "Prizes");
    if (!import_admits_rewards(prizes))
        return;
    crate->keys_per_opening = count_keys(importer, root);
    crate->rewards_per_opening = count_prizes(root);
    const double *chances = find_chances(importer, root, prizes);
    enum empty_prize empty = judge_empty_prizes(importer, prizes);
    double rest = 1;
    for (size_t i = 0; i < prizes->count; i++) {
        LW_APPEND(importer->arena, crate->rewards, crate->reward_count,
                  read_prize(importer, root, prizes->items[i], chances[i], empty, crate));
        add_alternative(importer, root, prizes->items[i], crate);
        rest -= chances[i];
    }
    if (rest > ROUNDING && rest < 1) {
        lw_yaml_warn(lw_yaml_at(root, "Tiers"), "A tier has no prize, so drawing it wins nothing.");
        LW_APPEND(importer->arena, crate->rewards, crate->reward_count,
                  {.id = "empty-tier", .name = "Nothing", .rarity = "", .chance = rest});
    }
    if (lw_yaml_bool(root, "opening-command.toggle", false))
        carry_opening_commands(importer, lw_yaml_get(root, "opening-command.commands"), crate);
}
