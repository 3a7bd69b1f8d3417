/* The loot table that an encounter copies from the config. */
#include "workers/boss/drops.h"

#include "elitemobs/loot.h"
#include "game/colours.h"
#include "game/player.h"

#define SPECIAL_LOOT_MIN_SHARE 0.1

enum {
    AUDIT_ENTRY_BYTES = 160,   /* A roll and a flow, without the texts in them. */
    BOSS_TITLE_MAX_BYTES = 60, /* What "$boss" can become. */
    NAME_GROWTH = 6,           /* "$player" can become a UUID. */
};

static BossDrop *drop_of_item(struct lw_arena *arena, const BossDrop *terms,
                              const struct lw_custom_item *item, uint32_t level, uint32_t amount)
{
    BossDrop *drop = LW_ALLOC(arena, BossDrop, 1);
    *drop = *terms;
    drop->label = LW_BORROW(item->id);
    drop->item = lw_loot_make(arena, item, level, amount, "");
    drop->soulbound = item->soulbound;
    if (item->permission[0] != '\0')
        LW_APPEND_COPY(arena, drop->permissions, drop->n_permissions, LW_BORROW(item->permission));
    return drop;
}

BossDrop *drop_of_entry(struct lw_arena *arena, const struct boss_loot_entry *entry, uint32_t level)
{
    if (entry->custom_item == NULL)
        return entry->drop;
    return drop_of_item(arena, entry->drop, entry->custom_item, level, entry->amount);
}

size_t drop_weight(const BossDrop *drop)
{
    return AUDIT_ENTRY_BYTES + protobuf_c_message_get_packed_size(&drop->base) +
           drop->times * (AUDIT_ENTRY_BYTES + NAME_GROWTH * strlen(drop->console_command));
}

static void add_special_drops(struct lw_arena *arena, const struct lw_special_loot *special,
                              const struct boss_file *file, const BossPhaseSummary *numbers,
                              EncounterLootRow *loot)
{
    const double *chances = lw_loot_chances(arena, &special->table);
    for (size_t i = 0; i < special->table.count; i++) {
        BossDrop *drop = drop_of_item(arena, LW_NEW(arena, BossDrop), special->table.items[i],
                                      numbers->level, 1);
        drop->chance = chances[i];
        LW_APPEND(arena, loot->special_drops, loot->n_special_drops, drop);
    }
    if (file->health_multiplier > 1)
        LW_APPEND(arena, loot->special_chances, loot->n_special_chances, special->boss_chance);
    LW_APPEND(arena, loot->special_chances, loot->n_special_chances, special->normal_chance);
}

/* What a boss's loot depends on besides its file. */
struct terms {
    struct lw_arena *arena;
    const struct class_settings *class_loot;
    const struct boss_file *file;
    uint32_t level;
    const char *difficulty;
    bool hard_is_third;
    bool instanced;
    enum boss_tier class_tier;
};

static bool names_easy_or_medium(const struct boss_file *file, const char *difficulty)
{
    bool names = difficulty_is_easy_or_medium(difficulty);
    for (size_t i = 0; i < file->loot_count; i++)
        for (size_t j = 0; j < file->loot[i].difficulties.count; j++)
            names |= difficulty_is_easy_or_medium(file->loot[i].difficulties.items[j]);
    return names;
}

static enum boss_tier class_tier_of(const struct terms *terms)
{
    if (terms->file->class_tier != BOSS_TIER_COUNT)
        return terms->file->class_tier;
    const char *mapped = lw_map_get(&terms->class_loot->tiers_by_id, terms->difficulty);
    enum boss_tier tier = mapped != NULL ? difficulty_tier(mapped, false)
                                         : difficulty_tier(terms->difficulty, terms->hard_is_third);
    return tier != BOSS_TIER_COUNT ? tier : terms->class_loot->default_tier;
}

/* Outside a dungeon every other entry drops, but class loot has a difficulty all the same. */
static bool drops_at_all(const struct terms *terms, const struct boss_loot_entry *entry)
{
    static const char *const tier_ids[BOSS_TIER_COUNT] = {"0", "1", "2"};
    const char *difficulty = entry->drop->class_loot && *terms->difficulty == '\0'
                                 ? tier_ids[terms->class_tier]
                                 : terms->difficulty;
    return entry->drop->chance > 0 &&
           difficulty_passes(entry->difficulties, difficulty, terms->hard_is_third);
}

static void name_class_item(const struct terms *terms, const char *label, Item *item)
{
    struct lw_arena *arena = terms->arena;
    const char *boss = boss_fill_name(arena, terms->file->as_phase->body->name, BOSS_LEVEL_DYNAMIC);
    const struct lw_token tokens[] = {
        {"$boss", lw_text_clip(arena, lw_without_colours(arena, boss), BOSS_TITLE_MAX_BYTES)},
        {"$weapon", label},
        {"$item", label},
        {"$difficulty", boss_tier_names[terms->class_tier]},
    };
    item->name = lw_text_fill(arena, item->name, tokens, LW_COUNT(tokens));
    char **lore = LW_ALLOC(arena, char *, item->n_lore);
    for (size_t i = 0; i < item->n_lore; i++)
        lore[i] = lw_text_fill(arena, item->lore[i], tokens, LW_COUNT(tokens));
    item->lore = lore;
}

static void add_profile(const struct terms *terms, const char *family, EncounterLootRow *loot)
{
    BossClassProfile *profile = lw_map_get(
        &terms->class_loot->profiles[terms->class_tier][terms->file->class_rank], family);
    for (size_t i = 0; i < loot->n_class_profiles; i++)
        if (loot->class_profiles[i] == profile)
            return;
    if (profile != NULL)
        LW_APPEND(terms->arena, loot->class_profiles, loot->n_class_profiles, profile);
}

static void add_drop(const struct terms *terms, const struct boss_loot_entry *entry,
                     EncounterLootRow *loot)
{
    BossDrop *drop = drop_of_entry(terms->arena, entry, terms->level);
    const struct class_family *family =
        entry->custom_item != NULL ? class_family_of(entry->custom_item) : NULL;
    if (family != NULL || drop->class_loot) {
        drop->for_party = true;
        drop->for_dungeon =
            terms->instanced &&
            (drop->class_loot || (entry->difficulties.count > 0 && *terms->difficulty != '\0'));
    }
    if (drop->class_loot) {
        drop->class_family = LW_BORROW(family != NULL ? family->name : "OTHER");
        drop->class_weight =
            terms->class_loot->category_weights[class_category_of(drop->class_family)];
        if (drop->class_weight == 0)
            return;
        name_class_item(terms, family != NULL ? family->label : "", drop->item);
        add_profile(terms, drop->class_family, loot);
    }
    LW_APPEND(terms->arena, loot->drops, loot->n_drops, drop);
}

EncounterLootRow *drops_of_boss(struct lw_arena *arena, const struct boss_config *config,
                                const struct boss_file *file, const BossPhaseSummary *numbers,
                                const EncounterStatus *status)
{
    struct terms terms = {
        .arena = arena,
        .class_loot = &config->class_loot,
        .file = file,
        .level = numbers->level,
        .difficulty = lw_text_trim(arena, status->difficulty_id),
        .instanced = status->instanced,
    };
    terms.hard_is_third = names_easy_or_medium(file, terms.difficulty);
    terms.class_tier = class_tier_of(&terms);
    EncounterLootRow *loot = LW_NEW(arena, EncounterLootRow);
    for (size_t i = 0; i < file->loot_count; i++)
        if (drops_at_all(&terms, &file->loot[i]))
            add_drop(&terms, &file->loot[i], loot);
    if (config->special_loot && file->drops_special_loot)
        add_special_drops(arena, &config->catalog->special, file, numbers, loot);
    loot->special_min_damage = numbers->max_health * SPECIAL_LOOT_MIN_SHARE;
    loot->class_chance = file->class_loot_chance;
    loot->class_bias = config->class_loot.bias;
    loot->class_suited_chance = config->class_loot.suited_chance;
    for (size_t i = 0; i < config->death_command_count; i++)
        LW_APPEND(arena, loot->death_commands, loot->n_death_commands, config->death_commands[i]);
    for (size_t i = 0; i < file->death_command_count; i++)
        LW_APPEND(arena, loot->death_commands, loot->n_death_commands, file->death_commands[i]);
    loot->deliver_player_commands = config->deliver_player_commands;
    return loot;
}

static void add_permissions(struct lw_arena *arena, struct lw_texts *nodes, BossDrop *const *drops,
                            size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < drops[i]->n_permissions; j++)
            if (!lw_player_has_permission(nodes->items, nodes->count, drops[i]->permissions[j]))
                LW_APPEND(arena, nodes->items, nodes->count, drops[i]->permissions[j]);
}

struct lw_texts drops_permissions(struct lw_arena *arena, const EncounterLootRow *loot)
{
    struct lw_texts nodes = {0};
    add_permissions(arena, &nodes, loot->drops, loot->n_drops);
    add_permissions(arena, &nodes, loot->special_drops, loot->n_special_drops);
    return nodes;
}
