/* Writes an item's model, and its potion effects under the tags that EliteMobs itself reads. */
#include "elitemobs/item_components.h"

#include "base/message.h"
#include "minecraft/names.h"

enum {
    EFFECTS_MAX = 32,
    AMPLIFIER_MAX = 255,
    MODEL_MAX_BYTES = 200,
};

enum moment {
    CONTINUOUS,
    ON_HIT,
    MOMENTS
};

static const char *const target_names[] = {"self", "target"};
static const char *const moment_names[MOMENTS] = {"continuous", "onhit"};

bool lw_item_models_are_shown(struct lw_loader *loader)
{
    const struct lw_yaml *settings =
        lw_yaml_lenient(lw_loader_read(loader, "EliteMobs/config.yml"));
    return lw_yaml_bool(settings, "useResourcePackEvenIfResourcePackManagerIsNotInstalled",
                        false) ||
           lw_loader_supplies(loader, "ResourcePackManager");
}

/* Appends "EFFECT,AMPLIFIER[,TARGET[,MOMENT]]" to the tag of its moment. */
static void add_effect(const struct lw_yaml *entry, const char *tags[MOMENTS])
{
    struct lw_arena *arena = lw_yaml_arena(entry);
    size_t count = 0;
    char **parts = lw_text_split(arena, lw_yaml_word(entry, "", ""), ',', &count);
    if (count == 1 && parts[0][0] == '\0')
        return;
    const char *effect =
        lw_mc_yaml_plugin_name(entry, LW_MC_EFFECT, parts[0], "the entry is ignored");
    if (effect == NULL)
        return;
    if (count < 2 || strchr(effect, ':') != NULL) {
        lw_yaml_warn(entry, "This is not one of the game's effects with an amplifier, as in "
                            "'SPEED,0', so the entry is ignored.");
        return;
    }
    int64_t amplifier = lw_yaml_int(lw_yaml_part(entry, parts[1]), "", -1, 0, AMPLIFIER_MAX);
    int target = count > 2 ? lw_yaml_choice(lw_yaml_part(entry, parts[2]), "", -1, target_names,
                                            LW_COUNT(target_names))
                           : 0;
    int moment = count > 3
                     ? lw_yaml_choice(lw_yaml_part(entry, parts[3]), "", -1, moment_names, MOMENTS)
                     : CONTINUOUS;
    if (amplifier >= 0 && target >= 0 && moment >= 0)
        tags[moment] = lw_text_format(arena, "%s%s,%d,%s,%s:", tags[moment], effect, (int)amplifier,
                                      target_names[target], moment_names[moment]);
}

static const char *in_braces(struct lw_arena *arena, struct lw_texts parts)
{
    return lw_text_format(arena, "{%s}",
                          lw_text_join(arena, (const char *const *)parts.items, parts.count, ","));
}

static void add_effects(const struct lw_yaml *root, struct lw_texts *components)
{
    struct lw_arena *arena = lw_yaml_arena(root);
    const struct lw_yaml *list = lw_yaml_list(root, "potionEffects");
    const char *tags[MOMENTS] = {"", ""};
    for (size_t i = 0; list != NULL && i < list->count && i < EFFECTS_MAX; i++)
        add_effect(list->items[i], tags);
    if (list != NULL && list->count > EFFECTS_MAX)
        lw_yaml_warn(list, "Only the first %d effects count.", EFFECTS_MAX);

    struct lw_texts values = {0};
    for (size_t i = 0; i < MOMENTS; i++)
        if (tags[i][0] != '\0')
            LW_APPEND(arena, values.items, values.count,
                      lw_text_format(arena, "\"elitemobs:%spotioneffect\":\"%s\"", moment_names[i],
                                     tags[i]));
    if (values.count > 0)
        LW_APPEND(arena, components->items, components->count,
                  lw_text_format(arena, "\"minecraft:custom_data\":{PublicBukkitValues:%s}",
                                 in_braces(arena, values)));
}

const char *lw_item_components(const struct lw_yaml *root, bool shows_models)
{
    struct lw_arena *arena = lw_yaml_arena(root);
    struct lw_texts components = {0};
    const char *model = lw_text_lower(arena, lw_yaml_word(root, "customModelV2", ""));
    if (shows_models && strlen(model) <= MODEL_MAX_BYTES &&
        lw_text_is_made_of(model, "abcdefghijklmnopqrstuvwxyz0123456789_-./:"))
        LW_APPEND(arena, components.items, components.count,
                  lw_text_format(arena, "\"minecraft:item_model\":\"%s\"", model));
    const char *number = lw_yaml_word(root, "customModelID", "");
    if (lw_text_is_made_of(number, "0123456789") && number[0] != '0' &&
        strlen(number) < sizeof "2147483647")
        LW_APPEND(arena, components.items, components.count,
                  lw_text_format(arena, "\"minecraft:custom_model_data\":{floats:[%sf]}", number));
    add_effects(root, &components);
    return components.count > 0 ? in_braces(arena, components) : "";
}
