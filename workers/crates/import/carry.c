/* Carries items and lore over from another plugin, and says what is not carried. */
#include "workers/crates/import/carry.h"

#include <stdlib.h>

#include "game/goods.h"
#include "minecraft/names.h"

enum {
    NUMBER_MAX_DIGITS = 9,
    LEVEL_MAX = 32767,
    FAULTS_LISTED_MAX = 50,
    FAULT_MAX_BYTES = 300,
};

void carry_switch_off(struct importer *importer, const struct lw_yaml *node,
                      struct imported_crate *crate, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *fault = lw_text_clip(importer->arena, lw_text_vformat(importer->arena, format, arguments),
                               FAULT_MAX_BYTES);
    va_end(arguments);
    lw_report_error(importer->report, node->place,
                    "%s. The crate is written disabled; settle this, then enable it.", fault);
    if (crate->faults.count < FAULTS_LISTED_MAX)
        LW_APPEND(importer->arena, crate->faults.items, crate->faults.count, fault);
}

void carry_bar(struct importer *importer, const struct lw_yaml *node, struct imported_crate *crate,
               const struct imported_reward *reward, const char *what)
{
    if (reward != NULL)
        carry_switch_off(importer, node, crate, "Not carried for the reward '%s': %s", reward->id,
                         what);
    else
        carry_switch_off(importer, node, crate, "Not carried: %s", what);
}

void carry_bars(struct importer *importer, const struct lw_yaml *node, struct imported_crate *crate,
                const struct imported_reward *reward, const struct uncarried *bars, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (carry_is_in_use(node, bars[i].path))
            carry_bar(importer, lw_yaml_at(node, bars[i].path), crate, reward, bars[i].what);
}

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

const struct lw_yaml *carry_list(const struct lw_yaml *node)
{
    if (node == NULL || node->kind == LW_YAML_LIST)
        return lw_yaml_list(node, "");
    if (carry_is_in_use(node, ""))
        lw_yaml_warn(
            node,
            "The plugin ignores '%s', because it is not a list, and so does the import. Start "
            "each line with a dash.",
            node->key);
    return NULL;
}

struct lw_texts carry_permissions(struct lw_arena *arena, const struct lw_yaml *node,
                                  const char *path)
{
    struct lw_texts nodes = {0};
    LW_YAML_EACH (entry, lw_yaml_list(node, path))
        if (lw_yaml_word(entry, "", "")[0] != '\0')
            LW_APPEND(arena, nodes.items, nodes.count, LW_BORROW(lw_yaml_word(entry, "", "")));
    return nodes;
}

bool carry_has_limits(const struct imported_crate *crate)
{
    for (size_t i = 0; i < crate->reward_count; i++) {
        const struct imported_reward *reward = &crate->rewards[i];
        if (reward->win_limit > 0 || reward->cooldown_seconds > 0 || reward->global_win_limit > 0 ||
            reward->global_cooldown_seconds > 0 ||
            reward->allowed_by.count + reward->blocked_by.count > 0)
            return true;
    }
    return false;
}

const char *carry_text(const struct lw_yaml *node, const char *path, const char *fallback)
{
    return lw_yaml_text(lw_yaml_lenient(lw_yaml_get(node, path)), "", fallback);
}

double carry_weight(const struct lw_yaml *node, const char *path)
{
    double weight = lw_yaml_number(node, path, 0, -CARRY_WEIGHT_MAX, CARRY_WEIGHT_MAX);
    return weight > 0 ? weight : 0;
}

long carry_whole_number(const char *text)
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
    struct lw_mc_name known = lw_mc_name_read(arena, LW_MC_ENCHANTMENT, name);
    long number = carry_whole_number(lw_text_trim(arena, level));
    if (known.fit != LW_MC_KNOWN || number < 1 || number > LEVEL_MAX)
        return false;
    for (size_t i = 0; i < item->n_enchantments; i++) {
        if (lw_text_equal(item->enchantments[i]->name, known.name)) {
            item->enchantments[i]->level = (uint32_t)number;
            return true;
        }
    }
    Enchantment *enchantment = LW_NEW(arena, Enchantment);
    enchantment->name = LW_BORROW(known.name);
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
    carry_switch_off(importer, node, crate, "An item of the reward '%s' is not carried: %s",
                     reward->id, cause);
}

char *carry_tokens(struct lw_arena *arena, const char *text, const struct lw_token *tokens,
                   size_t count)
{
    char *folded = lw_text_copy(arena, text);
    const char *lower = lw_text_lower(arena, text);
    for (size_t i = 0; i < count; i++)
        for (const char *at = lower; (at = strstr(at, tokens[i].name)) != NULL; at++)
            memcpy(folded + (at - lower), tokens[i].name, strlen(tokens[i].name));
    return lw_text_fill(arena, folded, tokens, count);
}

struct lw_texts carry_lore(struct importer *importer, const struct lw_yaml *node, const char *path)
{
    static const struct lw_token tokens[] = {{"%keys%", "{keys}"},
                                             {"%crate_opened%", "{openings}"}};
    struct lw_arena *arena = importer->arena;
    struct lw_texts written = lw_yaml_texts(lw_yaml_lenient(lw_yaml_get(node, path)), "");
    struct lw_texts lines = {0};
    for (size_t i = 0; i < written.count && import_has_room(importer, node); i++) {
        const char *line = written.items[i];
        if (strstr(lw_text_lower(arena, line), "chance") != NULL && strchr(line, '%') != NULL)
            carry_not(importer, lw_yaml_at(node, path),
                      "lore that states a chance, since the menu shows the true one");
        else
            LW_APPEND(arena, lines.items, lines.count,
                      carry_tokens(arena, line, tokens, LW_COUNT(tokens)));
    }
    return lines;
}
