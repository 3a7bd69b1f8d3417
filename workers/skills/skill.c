/* What a skill costs and does at a level. */
#include "workers/skills/skill.h"

#include <float.h>

#include "base/checked.h"

enum {
    MS_PER_SECOND = 1000,
    WORD_SHOWN_MAX_BYTES = 60,
};

const struct skill *skill_named(struct lw_arena *arena, const struct skills_config *config,
                                const char *word)
{
    return lw_map_get(&config->skills_by_word, lw_text_caseless(arena, word));
}

const struct skill_group *skill_group_named(const struct skills_config *config, const char *word)
{
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++)
        if (lw_text_equal_any_case(config->groups[i].name, word))
            return &config->groups[i];
    return NULL;
}

const char *skill_unknown(struct lw_arena *arena, const struct skills_config *config,
                          const char *word)
{
    struct lw_suggestion near = {.unknown = word};
    for (const struct skill *skill = config->skills; skill < config->skills + SKILL_COUNT;
         skill++) {
        lw_suggest_offer(&near, skill->name);
        for (size_t i = 0; i < skill->aliases.count; i++)
            lw_suggest_offer(&near, skill->aliases.items[i]);
    }
    return lw_text_format(arena, "No skill is called '%s'%s",
                          lw_text_clip(arena, word, WORD_SHOWN_MAX_BYTES),
                          lw_suggest_ending(arena, &near));
}

const char *skill_group_unknown(struct lw_arena *arena, const char *word)
{
    struct lw_suggestion near = {.unknown = word};
    for (size_t i = 0; i < SKILL_GROUP_COUNT; i++)
        lw_suggest_offer(&near, skill_book[i].name);
    return lw_text_format(arena, "No group is called '%s'%s",
                          lw_text_clip(arena, word, WORD_SHOWN_MAX_BYTES),
                          lw_suggest_ending(arena, &near));
}

int64_t skill_price(const struct skill *skill, uint32_t level)
{
    double price = skill->base_price * pow(skill->multiply_by_level, level);
    /* Doubles put 50 * 1.15 just under 57.5, so allow for the error of each factor. */
    price *= 1 + (level + 2) * DBL_EPSILON;
    int64_t points = 0;
    return lw_checked_round(price, &points) ? points : INT64_MAX;
}

double skill_setting(const struct skill *skill, const char *name, uint32_t level)
{
    size_t at = 0;
    while (at < skill->setting_count && !lw_text_equal(skill->settings[at].name, name))
        at++;
    LW_ASSERT(at < skill->setting_count);
    return skill_curve_at(&skill->settings[at].curve, level);
}

int64_t skill_cooldown_ms(const struct skill *skill, uint32_t level)
{
    return llround(skill_curve_at(&skill->cooldown_seconds, level) * MS_PER_SECOND);
}

static struct lw_token number_token(struct lw_arena *arena, const char *name, double value)
{
    return (struct lw_token){lw_text_format(arena, "{%s}", name),
                             lw_text_format(arena, "%.10g", value)};
}

char *skill_describe(struct lw_arena *arena, const struct skill *skill, uint32_t level)
{
    struct lw_token *tokens = NULL;
    size_t count = 0;
    LW_APPEND(arena, tokens, count, number_token(arena, "Level", level));
    double cooldown_seconds = skill_curve_at(&skill->cooldown_seconds, level);
    LW_APPEND(arena, tokens, count, number_token(arena, "CooldownSeconds", cooldown_seconds));
    for (size_t i = 0; i < skill->setting_count; i++) {
        const struct skill_setting *setting = &skill->settings[i];
        LW_APPEND(arena, tokens, count,
                  number_token(arena, setting->name, skill_curve_at(&setting->curve, level)));
    }
    return lw_text_fill(arena, skill->description, tokens, count);
}

char *skill_usage(struct lw_arena *arena, const struct skills_config *config,
                  const struct skill *skill)
{
    const char *command = config->commands.count > 0 ? config->commands.items[0] : "skill";
    const char *alias =
        skill->aliases.count > 0 ? skill->aliases.items[0] : lw_text_lower(arena, skill->name);
    struct lw_token token = {"{Command}", lw_text_format(arena, "/%s %s", command, alias)};
    return lw_text_fill(arena, skill->usage, &token, 1);
}

SkillEffect *skill_effect(struct lw_arena *arena, const struct skill *skill, uint32_t level)
{
    const struct skill_nature *nature = skill->nature;
    SkillEffect *effect = LW_NEW(arena, SkillEffect);
    effect->skill = LW_BORROW(skill->name);
    effect->group = LW_BORROW(skill->group->name);
    effect->level = level;
    effect->mode = nature->mode;
    effect->trigger = nature->trigger;
    effect->target = nature->target;
    for (size_t i = 0; i < SKILL_CONDITIONS_MAX; i++)
        if (nature->conditions[i] != SKILL_CONDITION_UNSPECIFIED)
            LW_APPEND(arena, effect->conditions, effect->n_conditions, nature->conditions[i]);
    effect->applies_to = skill->applies_to.items;
    effect->n_applies_to = skill->applies_to.count;
    effect->aliases = skill->aliases.items;
    effect->n_aliases = skill->aliases.count;
    effect->cooldown_ms = skill_cooldown_ms(skill, level);
    for (size_t i = 0; i < skill->setting_count; i++) {
        SkillSetting *setting = LW_NEW(arena, SkillSetting);
        setting->name = LW_BORROW(skill->settings[i].name);
        setting->value = skill_curve_at(&skill->settings[i].curve, level);
        LW_APPEND(arena, effect->settings, effect->n_settings, setting);
    }
    return effect;
}

const char *skill_spaced(struct lw_arena *arena, const char *name)
{
    char *spaced = LW_ALLOC(arena, char, 2 * strlen(name));
    for (size_t from = 0, to = 0; name[from] != '\0'; from++) {
        if (from > 0 && name[from] >= 'A' && name[from] <= 'Z')
            spaced[to++] = ' ';
        spaced[to++] = name[from];
    }
    return spaced;
}
