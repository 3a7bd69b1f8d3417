/* Says what is wrong with a name in a config file. */
#include "minecraft/names.h"

enum {
    EXCERPT_MAX_BYTES = 100
};

static const struct {
    const char *noun;
    const char *example;
} kinds[] = {
    [LW_MC_BLOCK] = {"block", "STONE or LOG:0"},
    [LW_MC_ENTITY] = {"entity", "PIG"},
    [LW_MC_ITEM] = {"item", "DIAMOND_SWORD"},
    [LW_MC_MATERIAL] = {"material", "DIAMOND_SWORD"},
    [LW_MC_ENCHANTMENT] = {"enchantment", "sharpness"},
    [LW_MC_EFFECT] = {"effect", "speed"},
};

struct verdict {
    const char *name; /* NULL if there is a complaint. */
    const char *complaint;
    const char *advice; /* The end of the complaint's sentence, and what to do. */
    bool is_slip;
};

static struct verdict judge(const struct lw_yaml *node, enum lw_mc_kind kind, const char *text)
{
    struct lw_arena *arena = lw_yaml_arena(node);
    struct lw_mc_name read = lw_mc_name_read(arena, kind, text);
    if (read.fit == LW_MC_KNOWN || read.fit == LW_MC_FOREIGN)
        return (struct verdict){.name = read.name};

    struct verdict verdict = {0};
    const char *noun = kinds[kind].noun;
    text = lw_text_clip(arena, text, EXCERPT_MAX_BYTES);
    if (read.fit == LW_MC_MALFORMED) {
        verdict.complaint = lw_text_format(arena, "'%s' is no %s's name", text, noun);
        verdict.advice = lw_text_format(arena, ". Write one such as %s.", kinds[kind].example);
    } else if (read.fit == LW_MC_NO_VARIANT) {
        verdict.complaint =
            lw_text_format(arena, "No %s had the id or the data value in '%s'", noun, text);
        verdict.advice = ". Write today's name.";
    } else if (kind == LW_MC_ITEM && lw_mc_name_read(arena, LW_MC_BLOCK, text).fit == LW_MC_KNOWN) {
        verdict.complaint =
            lw_text_format(arena, "'%s' is a block that no inventory can hold", text);
        verdict.advice = ". Name an item.";
    } else {
        struct lw_suggestion near = {0};
        if (lw_yaml_may_search(node))
            near = lw_mc_nearest(kind, read.name);
        verdict.is_slip = near.best != NULL;
        verdict.complaint =
            lw_text_format(arena, "Minecraft %s has no %s '%s'", lw_mc_version, noun, read.name);
        verdict.advice =
            lw_text_format(arena, "%s If your servers have it, write '" LW_MC_UNCHECKED "%s'.",
                           lw_suggest_ending(arena, &near), read.name);
    }
    return verdict;
}

const char *lw_mc_yaml_name(const struct lw_yaml *node, enum lw_mc_kind kind, const char *text)
{
    if (node == NULL)
        return NULL;
    struct verdict verdict = judge(node, kind, text);
    if (verdict.name == NULL)
        lw_yaml_error(node, "%s%s", verdict.complaint, verdict.advice);
    return verdict.name;
}

const char *lw_mc_yaml_plugin_name(const struct lw_yaml *node, enum lw_mc_kind kind,
                                   const char *text, const char *outcome)
{
    if (node == NULL)
        return NULL;
    struct verdict verdict = judge(node, kind, text);
    if (verdict.name != NULL)
        return verdict.name;
    const char *message = lw_text_format(lw_yaml_arena(node), "%s, so %s%s", verdict.complaint,
                                         outcome, verdict.advice);
    if (verdict.is_slip)
        lw_yaml_flag(node, message);
    else
        lw_yaml_warn(node, "%s", message);
    return NULL;
}
