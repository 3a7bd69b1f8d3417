/* Writes an imported crate as one of our files. */
#include <stdlib.h>

#include "base/checked.h"
#include "files/writer.h"
#include "workers/crates/config.h"
#include "workers/crates/import/import.h"

enum {
    SLOTS_IN_A_ROW = 7,
    REWARD_ROWS_MAX = 4,
};

static void write_text(struct lw_yaml_writer *writer, const char *key, const char *text)
{
    if (text[0] != '\0')
        lw_write_text(writer, key, text);
}

static void write_above(struct lw_yaml_writer *writer, const char *key, int64_t value,
                        int64_t fallback)
{
    if (value > fallback)
        lw_write_int(writer, key, value);
}

/* Rewards and milestones share texts in memory, and each has its own copy in the file. */
static bool is_too_large(const struct lw_yaml_writer *writer)
{
    return ftell(writer->out) > LW_FILE_MAX_BYTES;
}

static void write_lines(struct lw_yaml_writer *writer, const char *key, struct lw_texts lines)
{
    if (lines.count == 0)
        return;
    lw_write_list(writer, key);
    for (size_t i = 0; i < lines.count; i++)
        lw_write_text(writer, NULL, lines.items[i]);
    lw_write_end(writer);
}

static void write_item(struct lw_yaml_writer *writer, const Item *item)
{
    if (item->name[0] == '\0' && item->components[0] == '\0' &&
        item->n_lore + item->n_enchantments == 0) {
        lw_write_text(writer, "item", item->material);
    } else {
        lw_write_map(writer, "item");
        lw_write_text(writer, "material", item->material);
        write_text(writer, "name", item->name);
        write_lines(writer, "lore", (struct lw_texts){item->lore, item->n_lore});
        if (item->n_enchantments > 0) {
            lw_write_map(writer, "enchantments");
            for (size_t i = 0; i < item->n_enchantments; i++)
                lw_write_int(writer, item->enchantments[i]->name, item->enchantments[i]->level);
            lw_write_end(writer);
        }
        write_text(writer, "components", item->components);
        lw_write_end(writer);
    }
    if (item->amount != 1)
        lw_write_int(writer, "amount", item->amount);
}

static void write_actions(struct lw_yaml_writer *writer, const struct imported_reward *reward,
                          size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const struct imported_action *action = &reward->actions[i];
        lw_write_map(writer, NULL);
        if (action->item != NULL) {
            write_item(writer, action->item);
        } else if (action->command != NULL) {
            lw_write_text(writer, action->as_player ? "playerCommand" : "command", action->command);
        } else {
            lw_write_text(writer, "keys", action->keys_for);
            lw_write_int(writer, "amount", action->keys);
        }
        lw_write_end(writer);
    }
}

/* Whether the first thing that it gives can stand for it in a menu, under the reward's own name. */
static bool gives_what_it_shows(const struct imported_reward *reward)
{
    const Item *first = reward->action_count > 0 ? reward->actions[0].item : NULL;
    if (first == NULL || reward->shown == NULL)
        return first != NULL;
    for (size_t i = 1; i < reward->action_count; i++)
        if (reward->actions[i].item != NULL)
            return false;
    return lw_text_equal(first->material, reward->shown->material);
}

/* grantItem with a second stack of the same thing would look like a mistake to `check`. */
static bool repeats_its_first_item(const struct imported_reward *reward)
{
    for (size_t i = 1; i < reward->action_count; i++)
        if (reward->actions[i].item != NULL &&
            lw_text_equal(reward->actions[i].item->material, reward->actions[0].item->material))
            return true;
    return false;
}

static void write_reward(struct lw_yaml_writer *writer, const struct imported_reward *reward)
{
    bool shows_first = gives_what_it_shows(reward);
    bool grants = shows_first && !repeats_its_first_item(reward);
    const Item *shown = shows_first ? reward->actions[0].item : reward->shown;
    lw_write_map(writer, NULL);
    lw_write_text(writer, "id", reward->id);
    write_text(writer, "name", reward->name);
    write_text(writer, "rarity", reward->rarity);
    lw_write_number(writer, "weight", 100 * reward->chance);
    write_above(writer, "winLimit", LW_MIN(reward->win_limit, CRATE_WIN_LIMIT_MAX), 0);
    write_above(writer, "cooldownSeconds", reward->cooldown_seconds, 0);
    write_above(writer, "globalWinLimit", LW_MIN(reward->global_win_limit, CRATE_STOCK_MAX), 0);
    write_above(writer, "globalCooldownSeconds", reward->global_cooldown_seconds, 0);
    write_lines(writer, "permission", reward->allowed_by);
    write_lines(writer, "blockedBy", reward->blocked_by);
    if (reward->announced)
        lw_write_bool(writer, "announce", true);
    if (shown != NULL)
        write_item(writer, shown);
    write_lines(writer, "lore", reward->lore);
    if (shown != NULL && !grants)
        lw_write_bool(writer, "grantItem", false);
    if (reward->action_count > (grants ? 1U : 0U)) {
        lw_write_list(writer, "action");
        write_actions(writer, reward, grants ? 1 : 0, reward->action_count);
        lw_write_end(writer);
    }
    lw_write_end(writer);
}

/* Milestones at the same number of openings become one. */
static void write_milestones(struct lw_yaml_writer *writer, const struct imported_crate *crate)
{
    if (crate->milestones_repeat)
        lw_write_bool(writer, "milestonesRepeat", true);
    lw_write_list(writer, "milestones");
    for (size_t i = 0; i < crate->milestone_count; i++) {
        int64_t openings = crate->milestones[i].openings;
        size_t first = 0;
        while (crate->milestones[first].openings != openings)
            first++;
        if (first < i)
            continue;
        lw_write_map(writer, NULL);
        lw_write_int(writer, "openings", openings);
        lw_write_list(writer, "action");
        for (size_t j = i; j < crate->milestone_count && !is_too_large(writer); j++) {
            const struct imported_reward *reward = crate->milestones[j].reward;
            if (crate->milestones[j].openings == openings)
                write_actions(writer, reward, 0,
                              reward->action_count - reward->opening_action_count);
        }
        lw_write_end(writer);
        lw_write_end(writer);
    }
    lw_write_end(writer);
}

static void write_look(struct lw_arena *arena, struct lw_yaml_writer *writer,
                       const struct imported_crate *crate)
{
    lw_write_map(writer, "icon");
    if (crate->icon_slot != NO_SLOT) {
        lw_write_int(writer, "x", crate->icon_slot % MENU_COLUMNS);
        lw_write_int(writer, "y", crate->icon_slot / MENU_COLUMNS);
    }
    if (crate->icon != NULL) {
        Item one = *crate->icon;
        one.amount = 1;
        write_item(writer, &one);
    }
    write_lines(writer, "lore", crate->icon_lore);
    if (crate->icon_hidden)
        lw_write_bool(writer, "hidden", true);
    lw_write_end(writer);

    size_t rows = (crate->reward_count + SLOTS_IN_A_ROW - 1) / SLOTS_IN_A_ROW;
    const char *slots = "10-16";
    for (size_t row = 2; row <= LW_MIN(rows, REWARD_ROWS_MAX); row++)
        slots = lw_text_format(arena, "%s, %zu-%zu", slots, row * MENU_COLUMNS + 1,
                               row * MENU_COLUMNS + SLOTS_IN_A_ROW);
    lw_write_text(writer, "rewardSlots", slots);
    if (crate->hologram.count > 0) {
        lw_write_map(writer, "preview");
        write_lines(writer, "hologramLines", crate->hologram);
        lw_write_end(writer);
    }
}

static void write_price(struct lw_yaml_writer *writer, const struct imported_crate *crate)
{
    if (crate->keys_per_opening != 1)
        lw_write_int(writer, "keysPerOpening", crate->keys_per_opening);
    if (crate->cost_coins + crate->cost_fragments <= 0)
        return;
    lw_write_map(writer, "openCost");
    /* Coins are whole, and an import never makes a crate cheaper. */
    write_above(writer, "coins", llround(ceil(crate->cost_coins)), 0);
    if (crate->cost_fragments > 0)
        lw_write_number(writer, "fragments", crate->cost_fragments);
    lw_write_end(writer);
}

static void write_crate(struct lw_arena *arena, struct lw_yaml_writer *writer,
                        const struct imported_crate *crate)
{
    lw_write_comment(writer,
                     lw_text_format(arena, "Imported from %s: %s", crate->plugin, crate->file));
    for (size_t i = 0; i < crate->faults.count; i++)
        lw_write_comment(writer, lw_text_format(arena, "%s.", crate->faults.items[i]));
    if (crate->faults.count > 0)
        lw_write_bool(writer, "enabled", false);
    write_text(writer, "name", crate->name);
    write_look(arena, writer, crate);
    write_price(writer, crate);
    if (crate->permission != NULL)
        lw_write_text(writer, "permission", crate->permission);
    write_above(writer, "rewardsPerOpening", crate->rewards_per_opening, 1);
    write_above(writer, "openingLimit", crate->opening_limit, 0);
    write_above(writer, "cooldownSeconds", crate->cooldown_seconds, 0);
    if (crate->keeps_rarity_odds)
        lw_write_bool(writer, "keepRarityOdds", true);
    lw_write_comment(writer,
                     "Each weight is the reward's chance in percent under the plugin's own draw.");
    lw_write_list(writer, "rewards");
    for (size_t i = 0; i < crate->reward_count && !is_too_large(writer); i++)
        if (crate->rewards[i].chance > 0)
            write_reward(writer, &crate->rewards[i]);
    lw_write_end(writer);
    if (crate->milestone_count > 0)
        write_milestones(writer, crate);
}

const char *import_write(struct lw_arena *arena, const struct imported_crate *crate)
{
    char *buffer = NULL;
    size_t size = 0;
    struct lw_yaml_writer writer = {.out = open_memstream(&buffer, &size)};
    LW_ASSERT(writer.out != NULL);
    write_crate(arena, &writer, crate);
    int closed = fclose(writer.out);
    LW_ASSERT(closed == 0);
    const char *text = size <= LW_FILE_MAX_BYTES ? lw_arena_copy(arena, buffer, size) : NULL;
    free(buffer);
    return text;
}
