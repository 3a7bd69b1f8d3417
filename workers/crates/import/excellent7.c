/* Reads a crate of ExcellentCrates 7, which keeps each reward in a file and draws by weight alone.
 */
#include "base/checked.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/excellent.h"

static const struct uncarried crate_settings[] = {
    {"block", "crate blocks, with their holograms and particles, which are the server's"},
    {"animation", "opening animations, which are the server's"},
    {"preview", "the look of preview menus"},
};

static const struct uncarried crate_bars[] = {
    {"cooldowns.global.enabled", "a crate's cooldown for the whole server"},
    {"selective_rewards.enabled", "the player's choice of reward"},
};

static const struct uncarried reward_settings[] = {
    {"limit.alternative.enabled", "alternative prizes"},
};

/* Any part of this version's files can be a cost or a limit, so one that is not known may be. */
static void bar_unknown_parts(struct importer *importer, const struct lw_yaml *root,
                              struct imported_crate *crate, const struct imported_reward *reward,
                              const char *known)
{
    struct lw_arena *arena = importer->arena;
    LW_YAML_EACH (part, root)
        if (strstr(known, lw_text_format(arena, " %s ", part->key)) == NULL && part->count > 0 &&
            (lw_yaml_get(part, "enabled") == NULL || carry_is_in_use(part, "enabled")))
            carry_bar(importer, part, crate, reward,
                      lw_text_format(arena, "the section '%s'", part->key));
}

static int64_t read_cooldown(struct importer *importer, const struct lw_yaml *node)
{
    if (!lw_yaml_bool(node, "enabled", false))
        return 0;
    if (lw_text_equal_any_case(lw_yaml_word(node, "mode", "DAILY"), "DAILY"))
        return excellent_daily_cooldown(importer, node);
    return lw_yaml_int(node, "value", 0, INT32_MIN, INT32_MAX);
}

static void read_limits(struct importer *importer, const struct lw_yaml *file,
                        struct imported_reward *reward)
{
    const struct lw_yaml *limit = lw_yaml_map(file, "limit");
    int64_t global_amount = -1;
    if (lw_yaml_bool(limit, "enabled", false)) {
        if (lw_yaml_bool(limit, "global.Enabled", false))
            global_amount = lw_yaml_int(limit, "global.Amount", 0, 0, INT32_MAX);
        if (lw_yaml_bool(limit, "individual.Enabled", false)) {
            reward->win_limit = lw_yaml_int(limit, "individual.Amount", 0, 0, INT32_MAX);
            reward->chance = reward->win_limit > 0 ? reward->chance : 0;
        }
    }
    reward->cooldown_seconds = read_cooldown(importer, lw_yaml_map(file, "cooldown.individual"));
    if (reward->cooldown_seconds < 0)
        reward->win_limit = 1;
    excellent_set_global_limit(importer, file, reward, global_amount,
                               read_cooldown(importer, lw_yaml_map(file, "cooldown.global")));
}

static void read_commands(struct importer *importer, const struct lw_yaml *commands,
                          struct imported_crate *crate, struct imported_reward *reward)
{
    const struct lw_yaml *bundles = lw_yaml_map(commands, "bundles");
    if (bundles == NULL || !lw_yaml_bool(commands, "enabled", true))
        return;
    if (!lw_text_equal_any_case(lw_yaml_word(commands, "give_mode", "NORMAL"), "NORMAL") ||
        lw_yaml_int(commands, "iterations", 1, INT32_MIN, INT32_MAX) != 1)
        carry_bar(importer, commands, crate, reward,
                  "commands that are picked at random or run several times");
    LW_YAML_EACH (bundle, bundles)
        carry_commands(importer, lw_yaml_get(bundle, "commands"), crate, reward);
}

static void read_reward(struct importer *importer, const struct lw_yaml *file,
                        struct imported_crate *crate, struct imported_reward *reward)
{
    reward->name = carry_text(file, "preview.name", "");
    reward->lore = carry_lore(importer, file, "preview.lore");
    if (lw_yaml_bool(file, "rarity.enabled", true))
        reward->rarity = lw_yaml_word(file, "rarity.rarity_id", "");
    struct stack preview = excellent_read_item(importer, lw_yaml_get(file, "preview.icon"));
    excellent_show(reward, &preview);
    excellent_give_items(importer, lw_yaml_get(file, "items.item_list"), crate, reward);
    read_commands(importer, lw_yaml_map(file, "commands"), crate, reward);
    read_limits(importer, file, reward);
    reward->announced = lw_yaml_bool(file, "broadcast.enabled", false);
    carry_none_of(importer, file, reward_settings, LW_COUNT(reward_settings));
    bar_unknown_parts(importer, file, crate, reward,
                      " base preview rarity items commands limit cooldown broadcast ");
    if (lw_yaml_error_count(file) > 0)
        carry_switch_off(importer, file, crate, "The file of the reward '%s' has an error",
                         reward->id);
}

/* The first builds share one folder of rewards, and have the weights in the crate's file. */
static struct imported_reward read_entry(struct importer *importer, const struct lw_yaml *entry,
                                         struct imported_crate *crate)
{
    struct lw_arena *arena = importer->arena;
    const char *id = lw_yaml_word(lw_yaml_require(entry, "reward_id"), "", entry->key);
    const struct lw_yaml *file = import_read_beside(
        importer, lw_text_format(arena, "rewards/%s/%s.yml", lw_path_stem(arena, crate->file), id));
    if (file == NULL)
        file = import_read_beside(importer, lw_text_format(arena, "rewards/%s.yml", id));
    bool has_weight = lw_yaml_get(entry, "weight") != NULL;
    struct imported_reward reward = {
        .id = id,
        .name = "",
        .rarity = "",
        .chance = has_weight ? carry_weight(entry, "weight") : carry_weight(file, "base.weight"),
    };
    if (file != NULL)
        read_reward(importer, file, crate, &reward);
    else
        carry_switch_off(importer, entry, crate,
                         "The reward '%s' has no file that can be read in the folder 'rewards' of "
                         "ExcellentCrates 7, so it gives nothing",
                         id);
    return reward;
}

static void read_cost(struct importer *importer, const struct lw_yaml *root,
                      struct imported_crate *crate)
{
    const struct lw_yaml *keys = lw_yaml_map(root, "key_requirements.keys");
    if (keys == NULL || !lw_yaml_bool(root, "key_requirements.enabled", false)) {
        carry_not(importer, lw_yaml_at(root, "key_requirements"), "opening without a key");
        return;
    }
    LW_YAML_EACH (key, keys)
        crate->keys_per_opening =
            LW_MAX(crate->keys_per_opening, lw_yaml_int(key, "amount", 1, INT32_MIN, INT32_MAX));
    if (keys->count > 1)
        carry_not(importer, keys, "the choice among keys; the largest amount applies");
}

void import_excellent7_crate(struct importer *importer, const struct lw_yaml *root,
                             struct imported_crate *crate)
{
    crate->plugin = "ExcellentCrates";
    crate->name = carry_text(root, "display.name", crate->id);
    crate->icon_lore = carry_lore(importer, root, "display.lore");
    read_cost(importer, root, crate);
    if (lw_yaml_bool(root, "base.permission_required", false))
        excellent_require_permission(importer, crate);
    crate->rewards_per_opening = lw_yaml_int(root, "rewards.required_rewards", 1, 1, INT32_MAX);
    crate->cooldown_seconds = read_cooldown(importer, lw_yaml_map(root, "cooldowns.individual"));
    crate->opening_limit = crate->cooldown_seconds < 0;

    const struct lw_yaml *entries = lw_yaml_map(root, "rewards.reward_list");
    if (!import_admits_rewards(entries))
        return;
    double total = 0;
    LW_YAML_EACH (entry, entries) {
        LW_APPEND(importer->arena, crate->rewards, crate->reward_count,
                  read_entry(importer, entry, crate));
        total += crate->rewards[crate->reward_count - 1].chance;
    }
    for (size_t i = 0; i < crate->reward_count && total > 0; i++)
        crate->rewards[i].chance /= total;
    if (lw_yaml_bool(root, "opening.enabled", true))
        carry_opening_commands(importer, lw_yaml_get(root, "opening.opening_commands"), crate);

    carry_none_of(importer, root, crate_settings, LW_COUNT(crate_settings));
    carry_bars(importer, root, crate, NULL, crate_bars, LW_COUNT(crate_bars));
    bar_unknown_parts(importer, root, crate, NULL,
                      " base display item rewards key_requirements cooldowns opening "
                      "selective_rewards block animation preview effect hologram batch ");
}
