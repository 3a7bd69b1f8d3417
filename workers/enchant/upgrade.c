/* Adds a book's levels to an item's, and checks the whole result against caps and compatibility. */
#include "workers/enchant/upgrade.h"

#include <inttypes.h>
#include <strings.h>

#include "game/goods.h"

struct level {
    const struct lw_enchantment *enchantment;
    uint64_t on_item;
    uint64_t in_book;
};

struct levels {
    struct level *items;
    size_t count;
};

static const char *const natives_for_magic_weapons[] = {"power", "unbreaking", "mending",
                                                        "vanishing_curse"};

static const struct lw_catalog *catalog_of(const struct lw_decision *decision)
{
    return ((const struct enchant_config *)decision->config)->catalog;
}

static bool is_marker(const Enchantment *entry)
{
    return lw_enchantment_marker(entry->name) != LW_MARKER_NONE;
}

static bool counts(const Enchantment *entry)
{
    return entry->level > 0 && !is_marker(entry);
}

static uint64_t weight_of(const Item *item)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < item->n_enchantments; i++)
        if (counts(item->enchantments[i]))
            weight += item->enchantments[i]->level;
    return weight;
}

static lw_verdict check_roles(struct lw_decision *decision, const struct inputs *inputs)
{
    const struct lw_catalog *catalog = catalog_of(decision);
    if (!inputs->item->elite || lw_catalog_is_book(catalog, inputs->item) ||
        lw_catalog_consumable(catalog, inputs->item, LW_CONSUMABLE_LUCKY_TICKET) != NULL)
        return REFUSAL_NOT_ENCHANTABLE;
    if (inputs->book != NULL && !lw_catalog_is_book(catalog, inputs->book))
        return REFUSAL_NOT_A_BOOK;
    if (inputs->book != NULL && weight_of(inputs->book) == 0)
        return REFUSAL_EMPTY_BOOK;
    if (inputs->ticket != NULL &&
        lw_catalog_consumable(catalog, inputs->ticket, LW_CONSUMABLE_LUCKY_TICKET) == NULL)
        return REFUSAL_NOT_A_TICKET;
    return REFUSAL_NONE;
}

static struct level *level_of(struct lw_arena *arena, struct levels *levels,
                              const struct lw_enchantment *enchantment)
{
    for (size_t i = 0; i < levels->count; i++)
        if (levels->items[i].enchantment == enchantment)
            return &levels->items[i];
    LW_APPEND(arena, levels->items, levels->count, {.enchantment = enchantment});
    return &levels->items[levels->count - 1];
}

static lw_verdict add_levels(struct lw_decision *decision, struct levels *levels, const Item *from,
                             bool is_book)
{
    const char *what = is_book ? "book" : "item";
    if (from->n_enchantments > LW_ITEM_ENCHANTMENTS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_ENCHANTMENTS,
                         "The %s lists more than %d enchantments.", what, LW_ITEM_ENCHANTMENTS_MAX);
    for (size_t i = 0; i < from->n_enchantments; i++) {
        const Enchantment *entry = from->enchantments[i];
        if (!counts(entry))
            continue;
        const struct lw_enchantment *enchantment =
            lw_enchantment_find(&catalog_of(decision)->enchantments, entry->name);
        if (enchantment == NULL)
            return lw_refuse(decision, REFUSAL_UNKNOWN_ENCHANTMENT,
                             "The %s has '%.128s', which no file defines.", what, entry->name);
        struct level *level = level_of(decision->arena, levels, enchantment);
        uint64_t *share = is_book ? &level->in_book : &level->on_item;
        if (*share != 0)
            return lw_refuse(decision, REFUSAL_BAD_ENCHANTMENTS, "The %s lists %s twice.", what,
                             enchantment->name);
        *share = entry->level;
    }
    return REFUSAL_NONE;
}

static enum lw_gear gear_of(const struct lw_catalog *catalog, const struct inputs *inputs)
{
    const struct lw_custom_item *definition = lw_catalog_definition(catalog, inputs->item);
    if (definition != NULL && definition->magic_weapon != LW_GEAR_OTHER)
        return definition->magic_weapon;
    if (inputs->magic_weapon != MAGIC_WEAPON_UNSPECIFIED)
        return inputs->magic_weapon == MAGIC_WEAPON_WAND ? LW_GEAR_WAND : LW_GEAR_STAFF;
    return lw_gear_of(inputs->item->material);
}

static bool fits(const struct lw_enchantment *enchantment, enum lw_gear gear)
{
    if (enchantment->provider != NULL)
        return (enchantment->slots == 0 || (enchantment->slots & lw_gear_slots(gear)) != 0) &&
               (enchantment->gear == 0 || (enchantment->gear & LW_BIT(gear)) != 0);
    if (gear != LW_GEAR_WAND && gear != LW_GEAR_STAFF)
        return true;
    for (size_t i = 0; i < LW_COUNT(natives_for_magic_weapons); i++)
        if (lw_text_equal(enchantment->name, natives_for_magic_weapons[i]))
            return true;
    return false;
}

static lw_verdict check_level(struct lw_decision *decision, const struct level *level,
                              enum lw_gear gear)
{
    const struct lw_enchantment *enchantment = level->enchantment;
    uint64_t sum = level->on_item + level->in_book;
    if (!enchantment->enabled)
        return lw_refuse(decision, REFUSAL_ENCHANTMENT_DISABLED, "%s is disabled.",
                         enchantment->name);
    if (sum > enchantment->max_level)
        return lw_refuse(decision, REFUSAL_LEVEL_CAP,
                         "%s would be at level %" PRIu64 ", and it stops at %" PRIu32 ".",
                         enchantment->name, sum, enchantment->max_level);
    if (!fits(enchantment, gear))
        return lw_refuse(decision, REFUSAL_INCOMPATIBLE, "%s does not go on an item of type %s.",
                         enchantment->name, lw_gear_names[gear]);
    return REFUSAL_NONE;
}

static lw_verdict check_conflicts(struct lw_decision *decision, const struct levels *levels,
                                  const struct lw_enchantment *enchantment)
{
    for (size_t i = 0; i < enchantment->conflicts.count; i++) {
        for (size_t j = 0; j < levels->count; j++) {
            const struct lw_enchantment *other = levels->items[j].enchantment;
            if (other != enchantment && lw_text_equal(other->name, enchantment->conflicts.items[i]))
                return lw_refuse(decision, REFUSAL_CONFLICT, "%s and %s exclude each other.",
                                 enchantment->name, other->name);
        }
    }
    return REFUSAL_NONE;
}

static void write_result(struct lw_arena *arena, const Item *item, const struct levels *levels,
                         struct upgrade *upgrade)
{
    for (size_t i = 0; i < levels->count; i++) {
        const struct level *level = &levels->items[i];
        Enchantment *entry = LW_NEW(arena, Enchantment);
        entry->name = LW_BORROW(level->enchantment->name);
        entry->level = (uint32_t)(level->on_item + level->in_book);
        LW_APPEND(arena, upgrade->enchantments, upgrade->enchantment_count, entry);
        if (level->enchantment->provider != NULL)
            LW_APPEND(arena, upgrade->effects.items, upgrade->effects.count, entry->name);
        upgrade->upgraded_weight += entry->level;
    }
    /* An older item's markers stay, since one of them may be what binds it to its owner. */
    for (size_t i = 0; i < item->n_enchantments; i++)
        if (is_marker(item->enchantments[i]))
            LW_APPEND(arena, upgrade->enchantments, upgrade->enchantment_count,
                      item->enchantments[i]);
}

static lw_verdict combine(struct lw_decision *decision, const struct inputs *inputs,
                          struct upgrade *upgrade)
{
    struct levels levels = {0};
    LW_TRY(add_levels(decision, &levels, inputs->item, false));
    LW_TRY(add_levels(decision, &levels, inputs->book, true));
    enum lw_gear gear = gear_of(catalog_of(decision), inputs);
    for (size_t i = 0; i < levels.count; i++) {
        LW_TRY(check_level(decision, &levels.items[i], gear));
        LW_TRY(check_conflicts(decision, &levels, levels.items[i].enchantment));
    }
    write_result(decision->arena, inputs->item, &levels, upgrade);

    const char *missing = upgrade_unprovided(upgrade->effects, inputs->providers);
    if (missing != NULL)
        return lw_refuse(decision, REFUSAL_NO_PROVIDER, "This server has no provider for %s.",
                         missing);
    return REFUSAL_NONE;
}

lw_verdict upgrade_plan(struct lw_decision *decision, const struct inputs *inputs,
                        struct upgrade *upgrade)
{
    LW_TRY(check_roles(decision, inputs));
    uint64_t weight = weight_of(inputs->item);
    if (weight > ENCHANT_WEIGHT_MAX)
        return lw_refuse(decision, REFUSAL_PRICE_LIMIT,
                         "The item's weight is %" PRIu64 ", and above %d there is no price.",
                         weight, ENCHANT_WEIGHT_MAX);
    *upgrade = (struct upgrade){.weight = (uint32_t)weight};
    return inputs->book != NULL ? combine(decision, inputs, upgrade) : REFUSAL_NONE;
}

/* A provider is an effect's whole name, or the part before its colon. */
static bool provides(const char *provider, const char *effect)
{
    size_t size = strlen(provider);
    return strncasecmp(provider, effect, size) == 0 &&
           (effect[size] == '\0' || effect[size] == ':');
}

const char *upgrade_unprovided(struct lw_texts effects, struct lw_texts providers)
{
    for (size_t i = 0; i < effects.count; i++) {
        size_t at = 0;
        while (at < providers.count && !provides(providers.items[at], effects.items[i]))
            at++;
        if (at == providers.count)
            return effects.items[i];
    }
    return NULL;
}

Item *upgrade_apply(struct lw_arena *arena, const Item *item, Enchantment **enchantments,
                    size_t count)
{
    Item *upgraded = lw_item_next_revision(arena, item);
    upgraded->enchantments = enchantments;
    upgraded->n_enchantments = count;
    return upgraded;
}
