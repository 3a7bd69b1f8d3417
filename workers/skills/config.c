/* Reads skills.yml. A skill or a group with an error is disabled, never sold at a guessed price. */
#include "workers/skills/config.h"

#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/skills/skill.h"

#define SKILLS_FILE "skills.yml"

enum {
    TEXT_MAX_BYTES = 400,
    WORD_MAX_BYTES = 100,
    WORDS_MAX = 200,
    WHOLE_PERCENT = 100,
    MULTIPLIER_MAX = 100,
};

/* One pass over one file. Ours comes first, and says which settings and texts there are. */
struct layer {
    struct lw_arena *arena;
    bool is_ours;
};

static const char *read_text(const struct lw_yaml *node, const char *path, const char *fallback)
{
    const char *text = lw_yaml_text(node, path, fallback);
    if (lw_text_is_label(text, TEXT_MAX_BYTES))
        return text;
    const struct lw_yaml *at = lw_yaml_at(node, path);
    lw_yaml_error(at, "'%s' must be one line of at most %d bytes.", at->key, TEXT_MAX_BYTES);
    return fallback;
}

/* Returns the word as servers get it, or NULL after an error at the node. */
typedef const char *spelling(struct lw_arena *arena, const struct lw_yaml *node, const char *word);

static const char *as_word(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    if (word[0] != '\0' && lw_text_is_label(word, WORD_MAX_BYTES) && strchr(word, ' ') == NULL)
        return word;
    lw_yaml_error(node, "'%s' must be one word of at most %d bytes.",
                  lw_text_clip(arena, word, WORD_MAX_BYTES), WORD_MAX_BYTES);
    return NULL;
}

static const char *as_command(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    return as_word(arena, node, lw_text_caseless(arena, word[0] == '/' ? word + 1 : word));
}

static const char *as_biome(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    return as_word(arena, node, lw_bukkit_name(arena, word));
}

static const char *as_known(struct lw_arena *arena, const struct lw_yaml *node, const char *word,
                            enum lw_mc_kind kind)
{
    const char *name = lw_mc_yaml_name(node, kind, word);
    return name != NULL ? lw_text_upper(arena, name) : NULL;
}

static const char *as_item(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    return as_known(arena, node, word, LW_MC_ITEM);
}

static const char *as_block(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    return as_known(arena, node, word, LW_MC_BLOCK);
}

static const char *as_effect(struct lw_arena *arena, const struct lw_yaml *node, const char *word)
{
    return as_known(arena, node, word, LW_MC_EFFECT);
}

/* What the skill's `AppliesTo` lists. */
static spelling *spelling_of(const struct skill *skill)
{
    switch (skill->nature->trigger) {
    case SKILL_TRIGGER_MELEE_HIT:
        return as_item;
    case SKILL_TRIGGER_CATCH:
        return as_biome;
    case SKILL_TRIGGER_POTION_DRUNK:
        return as_effect;
    default:
        return as_block;
    }
}

static const char *read_word(struct lw_arena *arena, const struct lw_yaml *node, spelling *spell)
{
    const char *word = lw_yaml_word(node, "", "");
    return lw_yaml_error_count(node) == 0 ? spell(arena, node, word) : NULL;
}

static void read_words(struct lw_arena *arena, const struct lw_yaml *node, const char *key,
                       spelling *spell, struct lw_texts *words)
{
    if (lw_yaml_get(node, key) == NULL)
        return;
    *words = (struct lw_texts){0};
    LW_YAML_EACH (item, lw_yaml_list(node, key)) {
        if (words->count == WORDS_MAX) {
            lw_yaml_error(item, "'%s' takes at most %d entries.", key, WORDS_MAX);
            return;
        }
        const char *word = read_word(arena, item, spell);
        if (word != NULL)
            LW_APPEND(arena, words->items, words->count, LW_BORROW(word));
    }
}

static const char *read_icon(struct lw_arena *arena, const struct lw_yaml *node,
                             const char *fallback)
{
    const struct lw_yaml *icon = lw_yaml_get(node, "Icon");
    const char *material = icon != NULL ? read_word(arena, icon, as_item) : NULL;
    return material != NULL ? material : fallback;
}

/* A setting's name says what it measures, and so how large it can be. */
static double ceiling_of(const char *name)
{
    if (lw_text_ends_with(name, "ChancePercent") || lw_text_ends_with(name, "ReductionPercent") ||
        lw_text_ends_with(name, "HealthPercent"))
        return WHOLE_PERCENT;
    return lw_text_equal(name, "Draws") ? SKILL_DRAWS_MAX : SKILL_VALUE_MAX;
}

static void declare_settings(struct lw_arena *arena, const struct lw_yaml *map, struct skill *skill)
{
    LW_YAML_EACH (entry, map) {
        struct skill_setting setting = {entry->key, {.max = ceiling_of(entry->key)}};
        setting.curve.is_switch =
            lw_text_equal(entry->text, "true") || lw_text_equal(entry->text, "false");
        LW_APPEND(arena, skill->settings, skill->setting_count, setting);
    }
}

static void read_numbers(struct layer layer, const struct lw_yaml *node, struct skill *skill)
{
    const struct lw_yaml *map = lw_yaml_map(node, "Settings");
    if (layer.is_ours)
        declare_settings(layer.arena, map, skill);
    for (size_t i = 0; i < skill->setting_count; i++) {
        struct skill_setting *setting = &skill->settings[i];
        skill_curve_read(layer.arena, lw_yaml_get(map, setting->name), ceiling_of(setting->name),
                         &setting->curve);
    }
    lw_yaml_refuse_unknown(map, "");

    SkillMode mode = skill->nature->mode;
    if (mode == SKILL_MODE_ACTIVE || mode == SKILL_MODE_REPORTED)
        skill_curve_read(layer.arena, lw_yaml_get(node, "CooldownSeconds"), SKILL_VALUE_MAX,
                         &skill->cooldown_seconds);
}

static void read_prices(const struct lw_yaml *node, struct skill *skill)
{
    skill->max_level = lw_yaml_u32(node, "MaxLevel", skill->max_level, 1, SKILL_LEVEL_MAX);
    skill->base_price =
        lw_yaml_number(node, "BasePrice", skill->base_price, 0, SKILL_PRICE_MAX_POINTS);
    skill->multiply_by_level =
        lw_yaml_number(node, "MultiplyByLevel", skill->multiply_by_level, 0, MULTIPLIER_MAX);
    for (uint32_t level = 0; level < skill->max_level; level++) {
        if (skill_price(skill, level) > SKILL_PRICE_MAX_POINTS) {
            lw_yaml_error(lw_yaml_at(node, "MaxLevel"),
                          "Level %u of %s would cost more XP than a player can have. Lower "
                          "'MaxLevel', 'BasePrice' or 'MultiplyByLevel'.",
                          level + 1, skill->name);
            return;
        }
    }
}

/* Players would see a token that names no setting as it is written. */
static void check_tokens(struct lw_arena *arena, const struct lw_yaml *node,
                         const struct skill *skill)
{
    const char *left = strchr(skill_describe(arena, skill, 1), '{');
    if (left != NULL && strchr(left, '}') != NULL)
        lw_yaml_warn(lw_yaml_at(node, "Description"),
                     "%.*s in the description is not one of %s's settings.",
                     (int)strcspn(left, "}") + 1, left, skill->name);
}

static void read_skill(struct layer layer, const struct lw_yaml *node, struct skill *skill)
{
    skill->enabled = lw_yaml_bool(node, "Enabled", skill->enabled) && skill->enabled;
    skill->display_name = read_text(node, "DisplayName", skill->display_name);
    skill->description = read_text(node, "Description", skill->description);
    skill->usage = read_text(node, "Usage", skill->usage);
    skill->icon = read_icon(layer.arena, node, skill->icon);
    read_prices(node, skill);
    read_numbers(layer, node, skill);
    if (layer.is_ours || skill->applies_to.count > 0)
        read_words(layer.arena, node, "AppliesTo", spelling_of(skill), &skill->applies_to);
    if (skill->nature->mode == SKILL_MODE_ACTIVE)
        read_words(layer.arena, node, "Aliases", as_command, &skill->aliases);
    if (skill->nature->has_loot)
        skill_loot_read(layer.arena, lw_yaml_list(node, "Loot"), &skill->loot);
    check_tokens(layer.arena, node, skill);
    lw_yaml_refuse_unknown(node, "");
}

static void read_group(struct layer layer, const struct lw_yaml *node, struct skill_group *group)
{
    group->enabled = lw_yaml_bool(node, "Enabled", group->enabled) && group->enabled;
    group->display_name = read_text(node, "DisplayName", group->display_name);
    group->description = read_text(node, "Description", group->description);
    group->icon = read_icon(layer.arena, node, group->icon);
    group->permission = lw_text_trim(layer.arena, read_text(node, "Permission", group->permission));
    lw_yaml_refuse_unknown(node, "");
}

static void read_menu(struct layer layer, const struct lw_yaml *map, struct lw_map *texts)
{
    if (layer.is_ours) {
        LW_YAML_EACH (entry, map)
            lw_map_put(layer.arena, texts, entry->key, "");
    }
    for (size_t i = 0; i < texts->count; i++) {
        struct lw_map_entry *text = &texts->entries[i];
        text->value = LW_BORROW(read_text(map, text->key, text->value));
    }
    lw_yaml_refuse_unknown(map, "");
}

/* Whether what the file says about one skill or group, or the section that holds it, is wrong. */
static bool is_broken(const struct lw_yaml *root, const char *section, const struct lw_yaml *map,
                      const char *name)
{
    return lw_yaml_error_count(map != NULL ? lw_yaml_get(map, name) : lw_yaml_get(root, section)) >
           0;
}

static void read_file(struct layer layer, const struct lw_yaml *root, struct skills_config *config)
{
    read_words(layer.arena, root, "Commands", as_command, &config->commands);
    read_words(layer.arena, root, "MenuCommands", as_command, &config->menu_commands);
    read_menu(layer, lw_yaml_map(root, "Menu"), &config->menu_texts);

    const struct lw_yaml *groups = lw_yaml_map(root, "Groups");
    for (struct skill_group *group = config->groups; group < config->groups + SKILL_GROUP_COUNT;
         group++) {
        const struct lw_yaml *node = lw_yaml_map(groups, group->name);
        if (node != NULL)
            read_group(layer, node, group);
        group->enabled &=
            lw_yaml_error_count(node) == 0 && !is_broken(root, "Groups", groups, group->name);
    }
    lw_yaml_refuse_unknown(groups, "");

    const struct lw_yaml *skills = lw_yaml_map(root, "Skills");
    for (struct skill *skill = config->skills; skill < config->skills + SKILL_COUNT; skill++) {
        const struct lw_yaml *node = lw_yaml_map(skills, skill->name);
        if (node != NULL)
            read_skill(layer, node, skill);
        skill->enabled &= skill->group->enabled && lw_yaml_error_count(node) == 0 &&
                          !is_broken(root, "Skills", skills, skill->name);
    }
    lw_yaml_refuse_unknown(skills, "");
    lw_yaml_refuse_unknown(root, "");
}

static struct skills_config *blank_config(struct lw_arena *arena, bool enabled)
{
    struct skills_config *config = LW_ALLOC(arena, struct skills_config, 1);
    for (size_t g = 0; g < SKILL_GROUP_COUNT; g++) {
        const char *name = skill_book[g].name;
        struct skill_group *group = &config->groups[g];
        *group = (struct skill_group){.name = name,
                                      .enabled = enabled,
                                      .display_name = name,
                                      .description = "",
                                      .permission = "",
                                      .skills = &config->skills[g * SKILLS_PER_GROUP]};
        for (size_t s = 0; s < SKILLS_PER_GROUP; s++) {
            const struct skill_nature *nature = &skill_book[g].skills[s];
            group->skills[s] = (struct skill){.nature = nature,
                                              .group = group,
                                              .name = nature->name,
                                              .enabled = enabled,
                                              .display_name = skill_spaced(arena, nature->name),
                                              .description = "",
                                              .usage = "",
                                              .cooldown_seconds.max = SKILL_VALUE_MAX};
            lw_map_put(arena, &config->skills_by_word, lw_text_caseless(arena, nature->name),
                       &group->skills[s]);
        }
    }
    return config;
}

/* An alias that another skill already answers to is left out, so servers never see it twice. */
static void index_aliases(struct lw_loader *loader, const struct lw_yaml *root,
                          struct skills_config *config, struct skill *skill)
{
    struct lw_texts kept = {0};
    for (size_t i = 0; i < skill->aliases.count; i++) {
        char *alias = skill->aliases.items[i];
        const struct skill *owner = lw_map_get(&config->skills_by_word, alias);
        if (owner == NULL || owner == skill) {
            lw_map_put(loader->arena, &config->skills_by_word, alias, skill);
            LW_APPEND(loader->arena, kept.items, kept.count, alias);
            continue;
        }
        const char *path = lw_text_format(loader->arena, "Skills.%s.Aliases", skill->name);
        lw_yaml_warn(lw_yaml_at(root, path),
                     "'%s' already means %s, so it cannot also be an alias of %s.", alias,
                     owner->name, skill->name);
    }
    skill->aliases = kept;
}

const void *skills_load(struct lw_loader *loader)
{
    const struct lw_yaml *ours = lw_loader_read_default(loader, SKILLS_FILE);
    bool supplied = lw_loader_supplies(loader, SKILLS_FILE);
    const struct lw_yaml *theirs = supplied ? lw_loader_read(loader, SKILLS_FILE) : NULL;
    LW_ASSERT(ours != NULL);

    struct skills_config *config = blank_config(loader->arena, !supplied || theirs != NULL);
    read_file((struct layer){loader->arena, .is_ours = true}, ours, config);
    if (theirs != NULL)
        read_file((struct layer){loader->arena, .is_ours = false}, theirs, config);
    for (struct skill *skill = config->skills; skill < config->skills + SKILL_COUNT; skill++) {
        index_aliases(loader, theirs != NULL ? theirs : ours, config, skill);
        if (skill->enabled)
            lw_report_count(loader->report, "skills", skill->name);
    }
    return config;
}
