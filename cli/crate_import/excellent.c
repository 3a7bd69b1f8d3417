/* Reads a crate of ExcellentCrates, which draws a rarity first and then a reward of that rarity. */
#include "base/checked.h"
#include "cli/crate_import/carry.h"
#include "cli/crate_import/nbt.h"
#include "cli/crate_import/stack.h"
#include "game/goods.h"

static const double WEIGHT_MAX = 1e12;

static const struct uncarried crate_settings[] = {
    {"Permission_Required", "the permission to open a crate"},
    {"Opening.Cost", "the price in money of an opening"},
    {"Block.Positions", "crate blocks, with their holograms and particles, which are the server's"},
    {"Block.Locations", "crate blocks, with their holograms and particles, which are the server's"},
    {"Animation_Config", "opening animations, which are the server's"},
    {"Animation.Enabled", "opening animations, which are the server's"},
    {"Preview.Enabled", "the look of preview menus"},
    {"Key.Ids", "physical keys and key files; each crate has one virtual key of its own"},
    {"CostOptions", "cost options; each opening costs one virtual key of the crate"},
    {"Post-Open.Commands", "commands that run after every opening"},
    {"Milestones.Repeatable", "the repeating of milestones; each fires once"},
};

static const struct uncarried reward_settings[] = {
    {"Broadcast", "the broadcast of a win"},
    {"Placeholder_Apply", "placeholders in the text of items"},
    {"Ignored_For_Permissions", "permissions that bar a reward; every player can win it"},
    {"Required_Permissions", "permissions that a reward needs; every player can win it"},
    {"Win_Limits.Cooldown", "the cooldown of one reward"},
    {"Win_Limit.Global.Enabled", "win limits for the whole server"},
};

static const struct uncarried limit_settings[] = {
    {"GlobalAmount", "win limits for the whole server"},
    {"GlobalCooldown", "the cooldown of one reward"},
    {"PlayerCooldown", "the cooldown of one reward"},
    {"Cooldown", "the cooldown of one reward"},
};

/* Older versions call a weight a chance. */
static double weight_of(const struct lw_yaml *node)
{
    const char *key = lw_yaml_get(node, "Weight") != NULL ? "Weight" : "Chance";
    double weight = lw_yaml_number(node, key, 0, -WEIGHT_MAX, WEIGHT_MAX);
    return weight > 0 ? weight : 0;
}

/* For a rarity that it does not know, the plugin takes the heaviest. NULL if there are none. */
static const struct lw_yaml *find_rarity(const struct importer *importer,
                                         const struct lw_yaml *reward)
{
    const char *name = lw_yaml_word(reward, "Rarity", "");
    const struct lw_yaml *heaviest = NULL;
    LW_YAML_EACH (rarity, importer->rarities) {
        if (lw_text_equal_any_case(rarity->key, name))
            return rarity;
        if (heaviest == NULL || weight_of(rarity) > weight_of(heaviest))
            heaviest = rarity;
    }
    if (heaviest != NULL && name[0] != '\0')
        lw_yaml_warn(lw_yaml_at(reward, "Rarity"),
                     "The plugin has no rarity '%s', so this is '%s', as in the plugin.", name,
                     heaviest->key);
    return heaviest;
}

static void read_limit(struct importer *importer, const struct lw_yaml *node,
                       struct imported_reward *reward)
{
    /* In version 4, an amount above 0 is the switch. */
    reward->win_limit =
        (uint32_t)LW_MAX(lw_yaml_int(node, "Win_Limits.Amount", 0, INT32_MIN, INT32_MAX), 0);
    bool newer = lw_yaml_get(node, "Limits") != NULL;
    const struct lw_yaml *limit = lw_yaml_map(node, newer ? "Limits" : "Win_Limit.Player");
    if (!lw_yaml_bool(limit, "Enabled", false))
        return;
    int64_t amount =
        lw_yaml_int(limit, newer ? "PlayerAmount" : "Amount", -1, INT32_MIN, INT32_MAX);
    if (amount == 0)
        reward->chance = 0;
    reward->win_limit = amount > 0 ? (uint32_t)amount : 0;
    carry_none_of(importer, limit, limit_settings, LW_COUNT(limit_settings));
}

/* Versions 4 and 5 have binary NBT. Version 6 has a map, with SNBT or another plugin's item id. */
static struct stack read_item(struct importer *importer, const struct lw_yaml *node)
{
    if (node == NULL)
        return stack_lost("it is empty");
    const struct lw_yaml *data = node;
    if (node->kind == LW_YAML_MAP)
        data = lw_yaml_get(node, lw_yaml_get(node, "Tag") != NULL ? "Tag" : "Data");
    const char *text = NULL;
    if (data != NULL)
        text = data->kind == LW_YAML_MAP ? lw_yaml_text(data, "Value", NULL)
                                         : nbt_from_base32(importer->arena, data->text);
    if (text != NULL)
        return stack_from_snbt(importer, text);
    return stack_lost(data == node ? "it is not whole in the encoding of ExcellentCrates 5"
                                   : "it belongs to another plugin, whose command can give it");
}

static void show(struct imported_reward *reward, const struct stack *item)
{
    if (reward->name[0] == '\0')
        reward->name = item->name;
    if (reward->lore.count == 0)
        reward->lore = item->lore;
}

/* A file that the plugin has converted can still have the entries of the other type. */
static void read_payout(struct importer *importer, const struct lw_yaml *node,
                        struct imported_crate *crate, struct imported_reward *reward)
{
    const char *type = lw_yaml_word(node, "Type", "");
    bool is_item = lw_text_equal_any_case(type, "ITEM");
    if (!is_item || lw_yaml_bool(node, "Custom_Preview", false)) {
        const char *key = lw_yaml_get(node, "PreviewData") != NULL ? "PreviewData" : "Preview";
        struct stack preview = read_item(importer, lw_yaml_get(node, key));
        reward->shown = preview.shown;
        show(reward, &preview);
        if (preview.shown == NULL && !is_item)
            carry_not(importer, node, "preview items that are not the game's own");
    }
    const struct lw_yaml *items =
        lw_yaml_get(node, lw_yaml_get(node, "ItemsData") != NULL ? "ItemsData" : "Items");
    LW_YAML_EACH (entry, lw_text_equal_any_case(type, "COMMAND") ? NULL : items) {
        struct stack given = read_item(importer, entry);
        if (reward->shown == NULL && reward->action_count == 0)
            show(reward, &given);
        carry_item(importer, entry, given.item, given.cause, crate, reward);
    }
    if (!is_item)
        carry_commands(importer, lw_yaml_list(node, "Commands"), reward);
    if (reward->action_count == 0 && !carry_is_in_use(items, ""))
        lw_yaml_warn(node, "The reward '%s' lists no items and no commands, so it gives nothing.",
                     reward->id);
}

/* The rewards of one rarity. */
struct group {
    double rarity_weight;
    double total;
};

/* Until now each reward's chance is its weight. A rarity that no reward has is not drawn. */
static void find_chances(const struct lw_map *groups, struct imported_crate *crate)
{
    double rarity_total = 0;
    for (size_t i = 0; i < groups->count; i++) {
        const struct group *group = groups->entries[i].value;
        rarity_total += group->total > 0 ? group->rarity_weight : 0;
    }
    for (size_t i = 0; i < crate->reward_count; i++) {
        struct imported_reward *reward = &crate->rewards[i];
        const struct group *group = lw_map_get(groups, reward->rarity);
        if (reward->chance > 0)
            reward->chance *=
                group->rarity_weight > 0 ? group->rarity_weight / rarity_total / group->total : 0;
    }
}

static void read_rewards(struct importer *importer, const struct lw_yaml *list,
                         struct imported_crate *crate)
{
    struct lw_arena *arena = importer->arena;
    struct lw_map groups = {0};
    bool has_rarities = true;
    LW_YAML_EACH (node, list) {
        const struct lw_yaml *rarity = find_rarity(importer, node);
        struct imported_reward reward = {
            .id = lw_text_lower(arena, node->key),
            .name = lw_yaml_text(node, "Name", ""),
            .rarity = lw_text_lower(arena, rarity != NULL ? rarity->key
                                                          : lw_yaml_word(node, "Rarity", "")),
            .chance = weight_of(node),
            .lore = carry_lore(importer, node, "Description"),
        };
        read_limit(importer, node, &reward);
        read_payout(importer, node, crate, &reward);
        carry_none_of(importer, node, reward_settings, LW_COUNT(reward_settings));
        LW_APPEND(arena, crate->rewards, crate->reward_count, reward);

        struct group *group = lw_map_get(&groups, reward.rarity);
        if (group == NULL)
            lw_map_put(arena, &groups, reward.rarity, group = LW_ALLOC(arena, struct group, 1));
        group->rarity_weight = rarity != NULL ? weight_of(rarity) : 1;
        group->total += reward.chance;
        has_rarities &= rarity != NULL && lw_yaml_error_count(rarity) == 0;
    }
    size_t drawn = 0;
    for (size_t i = 0; i < groups.count; i++)
        drawn += ((const struct group *)groups.entries[i].value)->total > 0;
    if (!has_rarities && drawn > 1)
        lw_yaml_error(
            list, "The chances depend on the weights under Rewards.Rarities in the "
                  "plugin's config.yml, which cannot be read. Import the plugin's whole folder.");
    find_chances(&groups, crate);
}

static void read_milestones(struct importer *importer, const struct lw_yaml *root,
                            struct imported_crate *crate)
{
    LW_YAML_EACH (node, lw_yaml_map(root, "Milestones.List")) {
        struct imported_milestone milestone = {
            .openings = lw_yaml_int(node, "Openings", 0, INT32_MIN, INT32_MAX)};
        for (size_t i = 0; i < crate->reward_count; i++)
            if (lw_text_equal_any_case(crate->rewards[i].id, lw_yaml_word(node, "Reward_Id", "")))
                milestone.reward = &crate->rewards[i];
        if (milestone.reward == NULL || milestone.openings < 1)
            lw_yaml_warn(node, "This milestone has no reward or no openings, so it is left out.");
        else
            LW_APPEND(importer->arena, crate->milestones, crate->milestone_count, milestone);
    }
}

static void read_cooldown(struct importer *importer, const struct lw_yaml *root,
                          struct imported_crate *crate)
{
    const char *path = "Opening.Cooldown";
    if (lw_yaml_bool(root, "OpeningCooldown.Enabled", false))
        path = "OpeningCooldown.Value";
    int64_t seconds = lw_yaml_int(root, path, 0, INT32_MIN, INT32_MAX);
    if (seconds < 0)
        carry_not(importer, lw_yaml_at(root, path), "a crate that each player opens only once");
    else
        crate->cooldown_seconds = seconds;
}

static void read_icon(struct importer *importer, const struct lw_yaml *root,
                      struct imported_crate *crate)
{
    crate->icon = read_item(importer, lw_yaml_get(root, "ItemProvider")).shown;
    crate->icon_lore = carry_lore(importer, root, "Description");
    const char *older = carry_material(importer->arena, lw_yaml_word(root, "Item.Material", ""));
    if (crate->icon == NULL && older != NULL) {
        crate->icon = lw_item_new(importer->arena, older, 1);
        crate->icon_lore = carry_lore(importer, root, "Item.Lore");
    }
}

void import_excellent_crate(struct importer *importer, const struct lw_yaml *root,
                            struct imported_crate *crate)
{
    crate->plugin = "ExcellentCrates";
    crate->name = lw_yaml_text(root, "Name", crate->id);
    read_icon(importer, root, crate);
    read_cooldown(importer, root, crate);
    read_rewards(importer, lw_yaml_map(root, "Rewards.List"), crate);
    read_milestones(importer, root, crate);
    carry_none_of(importer, root, crate_settings, LW_COUNT(crate_settings));
    if (!lw_yaml_bool(root, "Key.Required", true))
        carry_not(importer, lw_yaml_at(root, "Key.Required"), "opening without a key");
}
