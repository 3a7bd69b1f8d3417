/* What ExcellentCrates 4 to 6 charge for an opening, and what limits an opening or a reward. */
#include "base/checked.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/excellent.h"

enum {
    DAY_SECONDS = 24 * 60 * 60,
    UNTIL_MIDNIGHT = -2, /* As a cooldown, in 5.2 to 6.3. */
};

static int64_t number(const struct lw_yaml *node, const char *path, int64_t fallback)
{
    return lw_yaml_int(node, path, fallback, INT64_MIN, INT64_MAX);
}

int64_t excellent_daily_cooldown(struct importer *importer, const struct lw_yaml *node)
{
    carry_not(importer, node, "the end of a daily cooldown at midnight; here it lasts 24 hours");
    return DAY_SECONDS;
}

/* Before 5.2, a cooldown below zero is the editor's "one time". */
static void read_oldest_limit(const struct lw_yaml *limit, struct imported_reward *reward)
{
    int64_t amount = number(limit, "Amount", -1);
    int64_t cooldown = number(limit, "Cooldown", 0);
    /* An amount of 0 stops only the second win, since a player with no record can always win. */
    if (amount >= 0 || cooldown < 0)
        reward->win_limit = cooldown < 0 ? 1 : LW_MAX(amount, 1);
    reward->cooldown_seconds = LW_MAX(cooldown, 0);
}

static void set_player_limit(struct imported_reward *reward, int64_t amount, int64_t cooldown)
{
    if (amount == 0)
        reward->chance = 0;
    reward->win_limit = cooldown < 0 ? 1 : LW_MAX(amount, 0);
    reward->cooldown_seconds = LW_MAX(cooldown, 0);
}

void excellent_set_global_limit(struct importer *importer, const struct lw_yaml *node,
                                struct imported_reward *reward, int64_t amount, int64_t cooldown)
{
    if (amount == 0)
        reward->chance = 0;
    reward->global_win_limit = cooldown < 0 ? 1 : LW_MAX(amount, 0);
    reward->global_cooldown_seconds = LW_MAX(cooldown, 0);
    if (reward->global_win_limit > 0)
        carry_not(importer, node,
                  "the wins that the plugin's database has counted towards a global limit; take "
                  "them off with `lootworks crate restock --take`");
}

/* 5.2 to 6.3. */
static void read_split_limit(struct importer *importer, const struct lw_yaml *limit,
                             struct imported_reward *reward)
{
    if (lw_yaml_bool(limit, "Player.Enabled", false)) {
        int64_t cooldown = number(limit, "Player.Cooldown", 0);
        if (cooldown == UNTIL_MIDNIGHT)
            cooldown = excellent_daily_cooldown(importer, limit);
        set_player_limit(reward, number(limit, "Player.Amount", -1), cooldown);
        if (cooldown > 0 && number(limit, "Player.CooldownStep", 1) > 1)
            carry_not(importer, limit, "several wins before a cooldown; here each win starts it");
    }
    if (lw_yaml_bool(limit, "Global.Enabled", false)) {
        int64_t cooldown = number(limit, "Global.Cooldown", 0);
        if (cooldown == UNTIL_MIDNIGHT)
            cooldown = excellent_daily_cooldown(importer, limit);
        excellent_set_global_limit(importer, limit, reward, number(limit, "Global.Amount", -1),
                                   cooldown);
    }
}

static void read_newest_limit(struct importer *importer, const struct lw_yaml *limit,
                              struct imported_reward *reward)
{
    if (!lw_yaml_bool(limit, "Enabled", false))
        return;
    int64_t cooldown = number(limit, "PlayerCooldown", 0);
    bool is_daily = lw_text_equal_any_case(lw_yaml_word(limit, "CooldownType", "DAILY"), "DAILY");
    if (cooldown != 0 && is_daily)
        cooldown = excellent_daily_cooldown(importer, limit);
    set_player_limit(reward, number(limit, "PlayerAmount", -1), cooldown);
    cooldown = LW_MAX(number(limit, "GlobalCooldown", 0), 0);
    if (cooldown != 0 && is_daily)
        cooldown = excellent_daily_cooldown(importer, limit);
    excellent_set_global_limit(importer, limit, reward, number(limit, "GlobalAmount", -1),
                               cooldown);
}

void excellent_read_limits(struct importer *importer, const struct lw_yaml *node,
                           struct imported_reward *reward)
{
    if (lw_yaml_get(node, "Win_Limits") != NULL)
        read_oldest_limit(lw_yaml_map(node, "Win_Limits"), reward);
    read_split_limit(importer, lw_yaml_map(node, "Win_Limit"), reward);
    read_newest_limit(importer, lw_yaml_map(node, "Limits"), reward);
    reward->allowed_by = carry_permissions(importer->arena, node, "Required_Permissions");
    reward->blocked_by = carry_permissions(importer->arena, node, "Ignored_For_Permissions");
}

struct price {
    int64_t keys;
    double coins;
    double fragments;
};

/* False for a currency that has no counterpart here. */
static bool add_currency(struct price *price, const char *currency, const struct lw_yaml *node,
                         const char *path)
{
    double amount = carry_weight(node, path);
    if (lw_text_equal_any_case(currency, "fragments"))
        price->fragments += amount;
    else if (lw_text_equal_any_case(currency, "vault") ||
             lw_text_equal_any_case(currency, "money") || lw_text_equal_any_case(currency, "coins"))
        price->coins += amount;
    else
        return amount == 0;
    return true;
}

/* False if the option takes keys of several kinds, or another currency. */
static bool read_option(const struct lw_yaml *option, struct price *price)
{
    LW_YAML_EACH (entry, lw_yaml_map(option, "Entries")) {
        const char *type = lw_yaml_word(entry, "Type", "");
        if (lw_text_equal_any_case(type, "key") && price->keys == 0)
            price->keys = LW_MAX(number(entry, "Amount", 1), 1);
        else if (!lw_text_equal_any_case(type, "currency") ||
                 !add_currency(price, lw_yaml_word(entry, "Currency", ""), entry, "Amount"))
            return false;
    }
    return true;
}

/* An option in keys alone comes first, and then the one with more keys, or else more coins. */
static bool is_preferred(struct price price, struct price other)
{
    bool has_money = price.coins + price.fragments > 0;
    if (has_money != (other.coins + other.fragments > 0))
        return !has_money;
    return price.keys != other.keys ? price.keys > other.keys : price.coins > other.coins;
}

/* Since 6.4 a player picks one of the options. A crate here has one price. */
static struct price read_cost_options(struct importer *importer, const struct lw_yaml *options,
                                      struct imported_crate *crate)
{
    size_t count = 0, carried = 0;
    struct price chosen = {0};
    LW_YAML_EACH (option, options) {
        if (!lw_yaml_bool(option, "Enabled", true) || !carry_is_in_use(option, "Entries"))
            continue;
        struct price price = {0};
        count++;
        if (read_option(option, &price) && (carried++ == 0 || is_preferred(price, chosen)))
            chosen = price;
    }
    if (count > 0 && carried == 0) {
        carry_bar(importer, options, crate, NULL,
                  "a price in keys of several kinds, or in a currency other than money");
        chosen.keys = 1;
    } else if (count > 1) {
        carry_not(importer, options, "the choice among cost options; the dearest in keys applies");
    }
    return chosen;
}

static void read_cost(struct importer *importer, const struct lw_yaml *root,
                      struct imported_crate *crate)
{
    const struct lw_yaml *options = lw_yaml_map(root, "CostOptions");
    struct price price = {.keys = lw_yaml_bool(root, "Key.Required", true)};
    if (options != NULL)
        price = read_cost_options(importer, options, crate);
    LW_YAML_EACH (entry, lw_yaml_map(root, "Opening.Cost"))
        if (!add_currency(&price, entry->key, entry, ""))
            carry_bar(importer, entry, crate, NULL,
                      lw_text_format(importer->arena, "the price of an opening, %s %s", entry->text,
                                     entry->key));
    bool has_money = price.coins + price.fragments > 0;
    if (price.keys == 0 && !has_money)
        carry_not(importer, options != NULL ? options : lw_yaml_at(root, "Key.Required"),
                  "opening without a key");
    if (price.coins > 0)
        lw_report_summary(importer->report, root->place,
                          "A price in money is now in coins. To keep paying it from the server's "
                          "own economy, set 'economy: outside' in enchant.yml.");
    crate->keys_per_opening = has_money ? price.keys : LW_MAX(price.keys, 1);
    crate->cost_coins = price.coins;
    crate->cost_fragments = price.fragments;
}

void excellent_require_permission(struct importer *importer, struct imported_crate *crate)
{
    struct lw_arena *arena = importer->arena;
    crate->permission = lw_text_format(arena, "excellentcrates.crate.%s",
                                       lw_text_caseless(arena, lw_path_stem(arena, crate->file)));
}

/* A cooldown below zero never ends. Since 6.6, it starts with the first of several openings. */
static void read_cooldown(struct importer *importer, const struct lw_yaml *root,
                          struct imported_crate *crate)
{
    bool is_newer = lw_yaml_bool(root, "OpeningCooldown.Enabled", false);
    int64_t seconds = number(root, is_newer ? "OpeningCooldown.Value" : "Opening.Cooldown", 0);
    int64_t openings = LW_MAX(number(root, "OpeningLimits.Amount", 1), 1);
    if (seconds < 0)
        crate->opening_limit = openings;
    else
        crate->cooldown_seconds = seconds;
    if (seconds > 0 && openings > 1)
        carry_not(importer, lw_yaml_at(root, "OpeningLimits"),
                  "several openings before a cooldown; here each opening starts it");
}

static int64_t count_slots(struct lw_arena *arena, const struct lw_yaml *node, const char *path)
{
    const struct lw_yaml *slots = lw_yaml_get(node, path);
    if (slots == NULL || slots->kind != LW_YAML_SCALAR)
        return slots != NULL ? (int64_t)slots->count : 0;
    size_t count = 0;
    char **parts = lw_text_split(arena, slots->text, ',', &count);
    int64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += carry_whole_number(lw_text_trim(arena, parts[i])) >= 0;
    return total;
}

/* Before 5.2 an animation has sliders. One that may not start is not counted. */
static int64_t count_slider_wins(struct importer *importer, const struct lw_yaml *sliders)
{
    int64_t certain = 0;
    LW_YAML_EACH (slider, sliders) {
        int64_t wins = count_slots(importer->arena, slider, "Win_Slots");
        if (lw_yaml_number(slider, "Start_Chance", 100, 0, CARRY_WEIGHT_MAX) >= 100)
            certain += wins;
        else if (wins > 0)
            carry_not(importer, slider, "extra rewards that an animation gives only by chance");
    }
    return certain;
}

static bool draws_only_some_rarities(const struct lw_yaml *node)
{
    if (lw_text_equal(node->key, "Rarities")) {
        LW_YAML_EACH (rarity, node)
            if (lw_text_equal(rarity->text, "*"))
                return false;
        return node->count > 0;
    }
    LW_YAML_EACH (child, node)
        if (draws_only_some_rarities(child))
            return true;
    return false;
}

/* The animation's own file decides how many rewards a key wins. */
static void read_animation(struct importer *importer, const struct lw_yaml *root,
                           struct imported_crate *crate)
{
    static const char *const folders[] = {"openings/selectable", "openings/inventory",
                                          "openings/simple_roll", "openingsv2", "openings"};
    struct lw_arena *arena = importer->arena;
    const char *path =
        lw_yaml_bool(root, "Animation.Enabled", false) ? "Animation.Id" : "Animation_Config";
    const char *id = lw_yaml_word(root, path, NULL);
    const struct lw_yaml *file = NULL;
    for (size_t i = 0; id != NULL && file == NULL && i < LW_COUNT(folders); i++)
        file = import_read_beside(importer, lw_text_format(arena, "%s/%s.yml", folders[i], id));
    if (file == NULL && id != NULL)
        carry_not(importer, lw_yaml_at(root, path),
                  "how many rewards an animation gives, where its file is missing; a key wins one");
    if (file == NULL)
        return;

    if (lw_yaml_get(file, "Selection.Amount") != NULL)
        carry_bar(importer, lw_yaml_at(root, path), crate, NULL, "the player's choice of reward");
    else if (draws_only_some_rarities(file))
        carry_bar(importer, lw_yaml_at(root, path), crate, NULL,
                  "an animation that draws only from some rarities");
    int64_t wins = count_slots(arena, file, "Settings.WinSlots");
    if (lw_text_equal_any_case(lw_yaml_word(file, "Settings.Mode", ""), "SELECTION"))
        wins = LW_MIN(wins, number(file, "Settings.Selection.Amount", 1));
    if (lw_yaml_get(file, "Settings") == NULL)
        wins = count_slider_wins(importer, lw_yaml_map(file, "Rewards"));
    crate->rewards_per_opening = LW_MAX(wins, 1);
}

void excellent_read_terms(struct importer *importer, const struct lw_yaml *root,
                          struct imported_crate *crate)
{
    if (lw_yaml_bool(root, "Permission_Required", false))
        excellent_require_permission(importer, crate);
    read_cost(importer, root, crate);
    read_cooldown(importer, root, crate);
    read_animation(importer, root, crate);
}
