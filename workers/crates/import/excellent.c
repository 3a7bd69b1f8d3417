/* Reads a crate of ExcellentCrates, which draws a rarity first and then a reward of that rarity. */
#include "workers/crates/import/excellent.h"

#include <strings.h>

#include "game/goods.h"
#include "workers/crates/config.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/nbt.h"

static const struct uncarried crate_settings[] = {
    {"Block.Positions", "crate blocks, with their holograms and particles, which are the server's"},
    {"Block.Locations", "crate blocks, with their holograms and particles, which are the server's"},
    {"Animation_Config", "opening animations, which are the server's"},
    {"Animation.Enabled", "opening animations, which are the server's"},
    {"Preview.Enabled", "the look of preview menus"},
    {"Key.Ids", "physical keys and key files; each crate has one virtual key of its own"},
    {"CostOptions", "physical keys and key files; each crate has one virtual key of its own"},
};

static const struct uncarried reward_settings[] = {
    {"Placeholder_Apply", "placeholders in the text of items"},
};

/* Older versions call a weight a chance. */
static double weight_of(const struct lw_yaml *node)
{
    return carry_weight(node, lw_yaml_get(node, "Weight") != NULL ? "Weight" : "Chance");
}

/* For a rarity that it does not know, the plugin takes the heaviest. NULL if there are none. */
static const struct lw_yaml *find_rarity(const struct lw_yaml *rarities,
                                         const struct lw_yaml *reward)
{
    const char *name = lw_yaml_word(reward, "Rarity", "");
    const struct lw_yaml *heaviest = NULL;
    LW_YAML_EACH (rarity, rarities) {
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

struct stack excellent_read_item(struct importer *importer, const struct lw_yaml *node)
{
    if (node == NULL || node->kind == LW_YAML_NULL || !import_has_room(importer, node))
        return stack_empty();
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

static void borrow_texts(struct imported_reward *reward, const struct stack *item)
{
    if (reward->name[0] == '\0')
        reward->name = item->name;
    if (reward->lore.count == 0)
        reward->lore = item->lore;
}

void excellent_show(struct imported_reward *reward, const struct stack *preview)
{
    reward->shown = preview->shown;
    borrow_texts(reward, preview);
}

void excellent_give_items(struct importer *importer, const struct lw_yaml *items,
                          struct imported_crate *crate, struct imported_reward *reward)
{
    LW_YAML_EACH (entry, items) {
        struct stack given = excellent_read_item(importer, entry);
        if (reward->shown == NULL && reward->action_count == 0)
            borrow_texts(reward, &given);
        if (!given.is_empty && import_has_room(importer, entry))
            carry_item(importer, entry, given.item, given.cause, crate, reward);
    }
}

/* A file that the plugin has converted can still have the entries of the other type. */
static void read_payout(struct importer *importer, const struct lw_yaml *node,
                        struct imported_crate *crate, struct imported_reward *reward)
{
    const char *type = lw_yaml_word(node, "Type", "");
    bool is_item = lw_text_equal_any_case(type, "ITEM");
    if (!is_item || lw_yaml_bool(node, "Custom_Preview", false)) {
        const char *key = lw_yaml_get(node, "PreviewData") != NULL ? "PreviewData" : "Preview";
        struct stack preview = excellent_read_item(importer, lw_yaml_get(node, key));
        excellent_show(reward, &preview);
        if (preview.shown == NULL && !preview.is_empty && !is_item)
            carry_not(importer, node, "preview items that are not the game's own");
    }
    const struct lw_yaml *items =
        lw_yaml_get(node, lw_yaml_get(node, "ItemsData") != NULL ? "ItemsData" : "Items");
    if (!lw_text_equal_any_case(type, "COMMAND"))
        excellent_give_items(importer, items, crate, reward);
    if (!is_item)
        carry_commands(importer, lw_yaml_get(node, "Commands"), crate, reward);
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
    const struct lw_yaml *rarities =
        lw_yaml_map(import_read_beside(importer, "config.yml"), "Rewards.Rarities");
    if (rarities == NULL) /* Before 5.2 they have a file of their own. */
        rarities = import_read_beside(importer, "rarity.yml");
    bool has_rarities = true;
    LW_YAML_EACH (node, list) {
        const struct lw_yaml *rarity = find_rarity(rarities, node);
        struct imported_reward reward = {
            .id = lw_text_caseless(arena, node->key),
            .name = carry_text(node, "Name", ""),
            .rarity = lw_text_caseless(arena, rarity != NULL ? rarity->key
                                                             : lw_yaml_word(node, "Rarity", "")),
            .chance = weight_of(node),
            .lore = carry_lore(importer, node, "Description"),
            .announced = lw_yaml_bool(node, "Broadcast", false),
        };
        excellent_read_limits(importer, node, &reward);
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
    crate->keeps_rarity_odds = drawn > 1 && carry_has_limits(crate);
}

static void read_milestones(struct importer *importer, const struct lw_yaml *root,
                            struct imported_crate *crate)
{
    const struct lw_yaml *list = lw_yaml_map(root, "Milestones.List");
    if (list != NULL && list->count > CRATE_MILESTONES_MAX) {
        lw_yaml_error(list, "A crate may have at most %d milestones.", CRATE_MILESTONES_MAX);
        return;
    }
    if (carry_is_in_use(list, "") &&
        !lw_yaml_bool(import_read_beside(importer, "config.yml"), "Milestones.Enabled", true)) {
        lw_yaml_warn(list,
                     "The plugin's config.yml switches milestones off, so they are left out.");
        return;
    }
    crate->milestones_repeat = lw_yaml_bool(root, "Milestones.Repeatable", false);
    LW_YAML_EACH (node, list) {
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

/*
 * Before 4.3 only a command marked [CONSOLE] ran from the console, and files do not say their
 * version. Rarities came with 4.2, milestones with 4.4, templates with 5.0 and weights with 5.2.
 */
static bool player_runs_commands(const struct importer *importer, const struct lw_yaml *root,
                                 const struct lw_yaml *rewards)
{
    if (importer->version != 0)
        return importer->version < IMPORT_VERSION(4, 3);
    if (lw_yaml_get(root, "Milestones") != NULL ||
        lw_yaml_get(root, "Block.Hologram.Template") != NULL)
        return false;
    bool has_rarities = false;
    bool has_marks = false;
    LW_YAML_EACH (reward, rewards) {
        if (lw_yaml_get(reward, "Weight") != NULL || lw_yaml_get(reward, "Win_Limit") != NULL)
            return false;
        has_rarities |= lw_yaml_get(reward, "Rarity") != NULL;
        LW_YAML_EACH (command, lw_yaml_get(reward, "Commands"))
            has_marks |=
                strncasecmp(command->text, CARRY_CONSOLE_MARK, strlen(CARRY_CONSOLE_MARK)) == 0;
    }
    return has_marks || !has_rarities;
}

static void read_icon(struct importer *importer, const struct lw_yaml *root,
                      struct imported_crate *crate)
{
    crate->icon = excellent_read_item(importer, lw_yaml_get(root, "ItemProvider")).shown;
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
    crate->name = carry_text(root, "Name", crate->id);
    const struct lw_yaml *rewards = lw_yaml_map(root, "Rewards.List");
    if (!import_admits_rewards(rewards))
        return;
    crate->player_runs_commands = player_runs_commands(importer, root, rewards);
    read_icon(importer, root, crate);
    excellent_read_terms(importer, root, crate);
    read_rewards(importer, rewards, crate);
    read_milestones(importer, root, crate);
    carry_opening_commands(importer, lw_yaml_get(root, "Post-Open.Commands"), crate);
    carry_none_of(importer, root, crate_settings, LW_COUNT(crate_settings));
}
