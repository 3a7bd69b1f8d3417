/* Carries commands over: who runs each, its placeholders, and the plugin's own command for keys. */
#include "base/message.h"
#include "workers/crates/command.h"
#include "workers/crates/config_parts.h"
#include "workers/crates/import/carry.h"

#define PLAYER_MARK "player:" /* Before a command of ExcellentCrates 5.2 and later. */
#define RANDOM_MARK "%random%:"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* The first "%name%" or "%name_with:arguments%", or NULL. */
static const char *find_placeholder(struct lw_arena *arena, const char *text)
{
    for (const char *at = text; (at = strchr(at, '%')) != NULL; at++) {
        size_t size = strcspn(at + 1, "% ");
        if (strspn(at + 1, LETTERS) > 0 && at[size + 1] == '%')
            return lw_arena_copy(arena, at, size + 2);
    }
    return NULL;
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
    char **words = lw_text_split(arena, lw_text_caseless(arena, command), ' ', &count);
    while (count > 0 && words[count - 1][0] == '-') /* Flags, such as -s for silence. */
        count--;
    const char *crate = NULL;
    if (count == 6 && lw_text_equal(words[1], "give") &&
        is_one_of(arena, words[2], "|physical|virtual|p|v|") &&
        lw_text_equal(words[5], "{player}")) {
        crate = import_id(arena, words[3]);
        action->keys = carry_whole_number(words[4]);
    } else if ((count == 5 || count == 6) && lw_text_equal(words[1], "key") &&
               lw_text_equal(words[2], "give") && lw_text_equal(words[3], "{player}")) {
        const char *opened = lw_map_get(&importer->crates_by_key, words[4]);
        crate = opened != NULL && opened[0] != '\0' ? opened : import_id(arena, words[4]);
        action->keys = count == 6 ? carry_whole_number(words[5]) : 1;
    }
    if (crate == NULL || action->keys < 1 || lw_map_get(&importer->ids, crate) == NULL)
        return false;
    action->keys_for = crate;
    return true;
}

/* CrazyCrates rolls each word that is "%random%:MIN-MAX". One that it cannot read stays as it is.
 */
static const char *with_our_ranges(struct lw_arena *arena, const char *command)
{
    size_t count;
    char **words = lw_text_split(arena, command, ' ', &count);
    for (size_t i = 0; i < count; i++) {
        if (!lw_text_starts_with(words[i], RANDOM_MARK))
            continue;
        char *token =
            lw_text_format(arena, CRATE_RANDOM_TOKEN "%s}", words[i] + strlen(RANDOM_MARK));
        struct crate_range range;
        if (crate_read_range(token, &range) && *range.end == '\0')
            words[i] = token;
    }
    return lw_text_join(arena, (const char *const *)words, count, " ");
}

/* Without "&6", "§l", "&#rrggbb" and "<gold>". */
static const char *without_colours(struct lw_arena *arena, const char *text)
{
    char *plain = lw_text_copy(arena, text);
    char *out = plain;
    while (*text != '\0') {
        size_t mark = *text == '&' ? 1 : lw_text_starts_with(text, "§") ? strlen("§") : 0;
        size_t tag = *text == '<' ? strcspn(text, "> ") : 0;
        if (mark > 0 && text[mark] == '#' && strspn(text + mark + 1, "0123456789abcdefABCDEF") >= 6)
            text += mark + strlen("#rrggbb");
        else if (mark > 0 && strspn(text + mark, "0123456789abcdefklmnorABCDEFKLMNOR") > 0)
            text += mark + 1;
        else if (tag > 1 && text[tag] == '>')
            text += tag + 1;
        else
            *out++ = *text++;
    }
    *out = '\0';
    return plain;
}

static const char *with_our_tokens(struct lw_arena *arena, const char *command,
                                   const struct imported_crate *crate,
                                   const struct imported_reward *reward)
{
    const char *stem = lw_path_stem(arena, crate->file);
    const char *crate_name = lw_text_clip(arena, crate->name, CRATE_TEXT_MAX_BYTES);
    const char *name = lw_text_clip(arena, reward->name[0] != '\0' ? reward->name : reward->id,
                                    CRATE_TEXT_MAX_BYTES);
    const struct lw_token tokens[] = {
        {"%player%", "{player}"},
        {"%player_name%", "{player}"},
        {"%player_display_name%", "{player}"},
        {"%player_displayname%", "{player}"},
        {"%player_uuid%", "{uuid}"},
        {"%crate%", stem},
        {"%crate_id%", stem},
        {"%crate_name%", crate_name},
        {"%crate_fancy%", crate_name},
        {"%reward%", name},
        {"%reward_name%", name},
        {"%reward_stripped%", without_colours(arena, name)},
        {"%reward_id%", reward->id},
    };
    return carry_tokens(arena, with_our_ranges(arena, command), tokens, LW_COUNT(tokens));
}

/* Returns the command without the mark that says who runs it. */
static const char *read_runner(struct importer *importer, const struct lw_yaml *entry,
                               const struct imported_crate *crate, bool *as_player)
{
    struct lw_arena *arena = importer->arena;
    const char *command = lw_yaml_word(entry, "", "");
    const char *lower = lw_text_lower(arena, command);
    if (lw_text_starts_with(lower, CARRY_CONSOLE_MARK))
        return lw_text_trim(arena, command + strlen(CARRY_CONSOLE_MARK));
    *as_player = lw_text_starts_with(command, PLAYER_MARK) || crate->player_runs_commands;
    if (lw_text_starts_with(command, PLAYER_MARK))
        return lw_text_trim(arena, command + strlen(PLAYER_MARK));
    if (*as_player && importer->version == 0 && command[0] != '\0')
        lw_yaml_warn(
            entry,
            "The command '%s' has no [CONSOLE], so it runs as the player, as it did before "
            "ExcellentCrates 4.3. For a later version, give --plugin-version.",
            command);
    return command;
}

static void carry_command(struct importer *importer, const struct lw_yaml *entry,
                          struct imported_crate *crate, struct imported_reward *reward)
{
    struct lw_arena *arena = importer->arena;
    struct imported_action action = {0};
    const char *command = read_runner(importer, entry, crate, &action.as_player);
    command = with_our_tokens(arena, command + (command[0] == '/'), crate, reward);
    if (command[0] == '\0')
        return;
    bool is_own = is_the_plugins_own(arena, command);
    if (is_own && !action.as_player && read_key_command(importer, command, &action))
        lw_yaml_warn(entry, "The command '%s' is now a reward of virtual keys.", command);
    else
        action.command = command;
    if (is_own && action.command != NULL)
        lw_yaml_warn(entry, "The command '%s' is kept, but may need the old plugin.", command);
    const char *placeholder = find_placeholder(arena, command);
    if (placeholder != NULL)
        carry_switch_off(importer, entry, crate,
                         "A command of the reward '%s' has %s, which nothing here fills in",
                         reward->id, placeholder);
    LW_APPEND(arena, reward->actions, reward->action_count, action);
}

void carry_commands(struct importer *importer, const struct lw_yaml *list,
                    struct imported_crate *crate, struct imported_reward *reward)
{
    LW_YAML_EACH (entry, carry_list(list)) {
        if (!import_has_room(importer, entry))
            return;
        if (entry->kind != LW_YAML_SCALAR)
            lw_yaml_warn(entry, "The plugin skips this entry, because it is not text, and so "
                                "does the import. Check its dashes and quotes.");
        else if (strlen(entry->text) > CRATE_TEXT_MAX_BYTES)
            carry_switch_off(importer, entry, crate,
                             "A command of the reward '%s' is left out, being longer than %d bytes",
                             reward->id, CRATE_TEXT_MAX_BYTES);
        else
            carry_command(importer, entry, crate, reward);
    }
}

/* With one reward for each opening, such a command is as good as a part of every reward. */
void carry_opening_commands(struct importer *importer, const struct lw_yaml *list,
                            struct imported_crate *crate)
{
    if (!carry_is_in_use(list, ""))
        return;
    if (crate->rewards_per_opening > 1) {
        carry_bar(importer, list, crate, NULL, "commands that run once for several rewards");
        return;
    }
    for (size_t i = 0; i < crate->reward_count; i++) {
        struct imported_reward *reward = &crate->rewards[i];
        size_t own = reward->action_count;
        carry_commands(importer, list, crate, reward);
        reward->opening_action_count = reward->action_count - own;
    }
}
