/* Carries items, commands and lore over from another plugin. */
#include "cli/crate_import/carry.h"

#include <stdlib.h>

#include "game/goods.h"
#include "minecraft/names.h"

#define CONSOLE_MARK "[CONSOLE]" /* Before a command of ExcellentCrates 4. */

enum {
    NUMBER_MAX_DIGITS = 9,
    LEVEL_MAX = 32767,
};

void carry_not(struct importer *importer, const struct lw_yaml *node, const char *what)
{
    lw_report_summary(importer->report, node->place, "Not carried: %s.", what);
}

bool carry_is_in_use(const struct lw_yaml *node, const char *path)
{
    static const char *const off[] = {"", "false", "0", "0.0", "-1", "none"};
    const struct lw_yaml *value = lw_yaml_get(node, path);
    if (value == NULL || value->kind != LW_YAML_SCALAR)
        return value != NULL && value->count > 0;
    for (size_t i = 0; i < LW_COUNT(off); i++)
        if (lw_text_equal_any_case(value->text, off[i]))
            return false;
    return true;
}

void carry_none_of(struct importer *importer, const struct lw_yaml *node,
                   const struct uncarried *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (carry_is_in_use(node, settings[i].path))
            carry_not(importer, lw_yaml_at(node, settings[i].path), settings[i].what);
}

/* -1 if the text is not all digits. */
static long whole_number(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    bool whole = digits > 0 && digits <= NUMBER_MAX_DIGITS && text[digits] == '\0';
    return whole ? strtol(text, NULL, 10) : -1;
}

const char *carry_material(struct lw_arena *arena, const char *text)
{
    struct lw_mc_name read = lw_mc_name_read(arena, LW_MC_ITEM, text);
    return read.fit == LW_MC_KNOWN && !lw_text_equal(read.name, "AIR") ? read.name : NULL;
}

bool carry_enchantment(struct importer *importer, Item *item, const char *name, const char *level)
{
    struct lw_arena *arena = importer->arena;
    const struct lw_enchantment *known =
        lw_enchantment_find(&importer->enchantments, lw_text_trim(arena, name));
    long number = whole_number(lw_text_trim(arena, level));
    if (known == NULL || known->provider != NULL || number < 1 || number > LEVEL_MAX)
        return false;
    for (size_t i = 0; i < item->n_enchantments; i++) {
        if (lw_text_equal(item->enchantments[i]->name, known->name)) {
            item->enchantments[i]->level = (uint32_t)number;
            return true;
        }
    }
    Enchantment *enchantment = LW_NEW(arena, Enchantment);
    enchantment->name = LW_BORROW(known->name);
    enchantment->level = (uint32_t)number;
    LW_APPEND(arena, item->enchantments, item->n_enchantments, enchantment);
    return true;
}

void carry_item(struct importer *importer, const struct lw_yaml *node, const Item *item,
                const char *cause, struct imported_crate *crate, struct imported_reward *reward)
{
    if (item != NULL) {
        LW_APPEND(importer->arena, reward->actions, reward->action_count, {.item = item});
        return;
    }
    lw_report_error(importer->report, node->place,
                    "An item of the reward '%s' is not carried: %s. The crate is written disabled; "
                    "add the item, then enable it.",
                    reward->id, cause);
    struct lw_texts *ids = &crate->incomplete;
    if (ids->count == 0 || ids->items[ids->count - 1] != reward->id)
        LW_APPEND(importer->arena, ids->items, ids->count, LW_BORROW(reward->id));
}

/* Replaces each %name% that the table has, in any letter case. */
static char *replace_tokens(struct lw_arena *arena, const char *text, const struct lw_token *tokens,
                            size_t count)
{
    char *folded = lw_text_copy(arena, text);
    const char *lower = lw_text_lower(arena, text);
    for (size_t i = 0; i < count; i++)
        for (const char *at = lower; (at = strstr(at, tokens[i].name)) != NULL; at++)
            memcpy(folded + (at - lower), tokens[i].name, strlen(tokens[i].name));
    return lw_text_fill(arena, folded, tokens, count);
}

static bool has_placeholder(const char *text)
{
    for (const char *at = text; (at = strchr(at, '%')) != NULL; at++) {
        size_t size = strcspn(at + 1, "% ");
        if (size > 0 && at[size + 1] == '%')
            return true;
    }
    return false;
}

/* Whether the word is among those of the list, which has a '|' before and after each. */
static bool is_one_of(struct lw_arena *arena, const char *word, const char *list)
{
    return strstr(list, lw_text_format(arena, "|%s|", word)) != NULL;
}

static bool is_the_plugins_own(struct lw_arena *arena, const char *command)
{
    const char *first = lw_text_lower(arena, lw_arena_copy(arena, command, strcspn(command, " ")));
    return is_one_of(arena, first,
                     "|cc|crazycrates|crazycrate|crate|crates|excellentcrates|ecrates|");
}

/* The plugin's own command for keys would do nothing once the plugin is gone. */
static bool read_key_command(struct importer *importer, const char *command,
                             struct imported_action *action)
{
    struct lw_arena *arena = importer->arena;
    size_t count;
    char **words = lw_text_split(arena, lw_text_lower(arena, command), ' ', &count);
    while (count > 0 && words[count - 1][0] == '-') /* Flags, such as -s for silence. */
        count--;
    const char *crate = NULL;
    if (count == 6 && lw_text_equal(words[1], "give") &&
        is_one_of(arena, words[2], "|physical|virtual|p|v|") &&
        lw_text_equal(words[5], "{player}")) {
        crate = words[3];
        action->keys = whole_number(words[4]);
    } else if ((count == 5 || count == 6) && lw_text_equal(words[1], "key") &&
               lw_text_equal(words[2], "give") && lw_text_equal(words[3], "{player}")) {
        const char *opened = lw_map_get(&importer->crates_by_key, words[4]);
        crate = opened != NULL && opened[0] != '\0' ? opened : words[4];
        action->keys = count == 6 ? whole_number(words[5]) : 1;
    }
    if (crate == NULL || action->keys < 1 || lw_map_get(&importer->ids, crate) == NULL)
        return false;
    action->keys_for = crate;
    return true;
}

void carry_commands(struct importer *importer, const struct lw_yaml *list,
                    struct imported_reward *reward)
{
    static const struct lw_token tokens[] = {
        {"%player%", "{player}"}, {"%player_name%", "{player}"}, {"%player_uuid%", "{uuid}"}};
    struct lw_arena *arena = importer->arena;
    LW_YAML_EACH (entry, list) {
        const char *command =
            replace_tokens(arena, lw_yaml_word(entry, "", ""), tokens, LW_COUNT(tokens));
        if (lw_text_starts_with(lw_text_upper(arena, command), CONSOLE_MARK))
            command = lw_text_trim(arena, command + strlen(CONSOLE_MARK));
        command += command[0] == '/';
        if (command[0] == '\0')
            continue;
        struct imported_action action = {0};
        bool is_own = is_the_plugins_own(arena, command);
        if (is_own && read_key_command(importer, command, &action))
            lw_yaml_warn(entry, "The command '%s' is now a reward of virtual keys.", command);
        else
            action.command = command;
        if (is_own && action.command != NULL)
            lw_yaml_warn(entry, "The command '%s' is kept, but may need the old plugin.", command);
        if (has_placeholder(command))
            lw_yaml_warn(entry, "Only the player is filled in, so '%s' keeps its placeholder.",
                         command);
        LW_APPEND(arena, reward->actions, reward->action_count, action);
    }
}

struct lw_texts carry_lore(struct importer *importer, const struct lw_yaml *node, const char *path)
{
    static const struct lw_token tokens[] = {{"%keys%", "{keys}"},
                                             {"%crate_opened%", "{openings}"}};
    struct lw_arena *arena = importer->arena;
    struct lw_texts written = lw_yaml_texts(node, path);
    struct lw_texts lines = {0};
    for (size_t i = 0; i < written.count; i++) {
        const char *line = written.items[i];
        if (strstr(lw_text_lower(arena, line), "chance") != NULL && strchr(line, '%') != NULL)
            carry_not(importer, lw_yaml_at(node, path),
                      "lore that states a chance, since the menu shows the true one");
        else
            LW_APPEND(arena, lines.items, lines.count,
                      replace_tokens(arena, line, tokens, LW_COUNT(tokens)));
    }
    return lines;
}
