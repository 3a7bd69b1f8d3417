/*
 * Decides which of the items that a server lists a skill may copy. A player can add their own items
 * to a mob's drops or to a fishing hook, so a skill copies only what the source's loot table can
 * drop, and no more than it can drop.
 */
#include "base/checked.h"
#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/skills/drop_tables.h"
#include "workers/skills/use.h"

enum {
    DROPS_MAX = 64,
    /* Of a block that skills.yml adds to `AppliesTo`, and that has no table here. */
    UNLISTED_BLOCK_MOST = 64,
};

static const struct drop_table no_drops = {"", (const struct drop_limit[]){{0}}};

struct patterns {
    Item **items;
    size_t count;
    uint32_t units;
};

/* Fishing loot comes worn and enchanted. No other loot that a skill copies does. */
static bool has_custom_data(const Item *item, const struct drop_table *table)
{
    bool is_worn = item->durability != NULL && item->durability->damage > 0;
    return item->elite || item->custom_item_id[0] != '\0' || item->level != 0 ||
           item->owner[0] != '\0' || item->prestige_tag[0] != '\0' || item->serial[0] != '\0' ||
           item->blob.len > 0 || item->name[0] != '\0' || item->n_lore > 0 ||
           item->components[0] != '\0' ||
           (table != &drops_of_fishing && (is_worn || item->n_enchantments > 0));
}

static uint32_t most_of(const struct drop_table *table, const char *material)
{
    if (table == NULL)
        return UNLISTED_BLOCK_MOST;
    const struct drop_limit *limit = table->limits;
    while (limit->material != NULL && !lw_text_equal(limit->material, material))
        limit++;
    return limit->most;
}

static struct patterns within(struct lw_arena *arena, const struct drop_table *table,
                              struct patterns listed)
{
    struct patterns kept = {0};
    for (size_t i = 0; i < listed.count; i++) {
        const Item *item = listed.items[i];
        uint32_t room = has_custom_data(item, table) ? 0 : most_of(table, item->material);
        for (size_t j = 0; j < kept.count && room > 0; j++)
            if (lw_text_equal(kept.items[j]->material, item->material))
                room -= kept.items[j]->amount;
        if (room == 0)
            continue;
        LW_APPEND(arena, kept.items, kept.count,
                  lw_item_with_amount(arena, item, LW_MIN(item->amount, room)));
        kept.units += kept.items[kept.count - 1]->amount;
    }
    return kept;
}

static const char *name_of(struct lw_arena *arena, enum lw_mc_kind kind, const char *text)
{
    const char *name = lw_mc_name_read(arena, kind, text).name;
    return name != NULL ? name : text;
}

static const struct drop_table *table_named(const struct drop_table *tables, const char *source)
{
    while (tables->source != NULL && !lw_text_equal(tables->source, source))
        tables++;
    return tables->source != NULL ? tables : NULL;
}

/* If the scene names no animal, the drops count as those of the one animal that they fit best. */
static struct patterns of_animal(struct lw_arena *arena, const char *entity, struct patterns listed)
{
    if (*entity != '\0') {
        const struct drop_table *table =
            table_named(drops_of_animals, name_of(arena, LW_MC_ENTITY, entity));
        return within(arena, table != NULL ? table : &no_drops, listed);
    }
    struct patterns best = {0};
    for (const struct drop_table *table = drops_of_animals; table->source != NULL; table++) {
        struct patterns fitting = within(arena, table, listed);
        if (fitting.units > best.units)
            best = fitting;
    }
    return best;
}

static struct patterns of_source(const struct skill_use *use, struct patterns listed)
{
    struct lw_arena *arena = use->decision->arena;
    const char *source = use->scene->material;
    switch (use->skill->nature->trigger) {
    case SKILL_TRIGGER_KILL:
        return of_animal(arena, source, listed);
    case SKILL_TRIGGER_BLOCK_BREAK:
        return within(arena, table_named(drops_of_blocks, name_of(arena, LW_MC_BLOCK, source)),
                      listed);
    case SKILL_TRIGGER_CATCH:
        listed.count = 1; /* A catch is one stack. */
        return within(arena,
                      skill_scene_has(use->scene, SKILL_CONDITION_FROM_FISHING_LOOT)
                          ? &drops_of_fishing
                          : &drops_of_fish,
                      listed);
    default:
        return within(arena, &drops_of_brewing, listed);
    }
}

lw_verdict skill_take_patterns(struct skill_use *use, const RollSkillDrops *roll)
{
    struct lw_arena *arena = use->decision->arena;
    if (roll->n_drops == 0 || roll->n_drops > DROPS_MAX)
        return lw_refuse(use->decision, REFUSAL_BAD_AMOUNT, "A roll takes 1 to %d stacks of drops.",
                         DROPS_MAX);
    struct patterns listed = {0};
    for (size_t i = 0; i < roll->n_drops; i++) {
        Item *drop = lw_item_with_amount(arena, roll->drops[i], roll->drops[i]->amount);
        const char *fault = lw_good_fault(lw_good_item(arena, drop));
        if (fault != NULL)
            return lw_refuse(use->decision, REFUSAL_BAD_FIELD, "%s", fault);
        drop->material = lw_bukkit_name(arena, drop->material);
        LW_APPEND(arena, listed.items, listed.count, drop);
    }
    struct patterns kept = of_source(use, listed);
    use->drops = kept.items;
    use->drop_count = kept.count;
    return REFUSAL_NONE;
}
