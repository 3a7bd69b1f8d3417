/* Turns the item data of before Minecraft 1.20.5 into fields and today's components. */
#include "workers/crates/import/carry.h"
#include "workers/crates/import/stack.h"

static const char *text_of(const struct snbt *compound, const char *key)
{
    const struct snbt *entry = snbt_get(compound, key);
    return entry != NULL ? entry->text : "";
}

/* Without the letter that gives its type: "5s" is 5. */
static const char *digits_of(struct lw_arena *arena, const char *number)
{
    return lw_arena_copy(arena, number, strspn(number, "-0123456789"));
}

static bool read_enchantments(struct importer *importer, const struct snbt *list, Item *item)
{
    for (size_t i = 0; i < list->count; i++)
        if (!carry_enchantment(importer, item, text_of(list->items[i], "id"),
                               digits_of(importer->arena, text_of(list->items[i], "lvl"))))
            return false;
    return true;
}

static bool read_display(struct importer *importer, const struct snbt *display, Item *item)
{
    struct lw_arena *arena = importer->arena;
    item->name = snbt_chat_text(arena, snbt_get(display, "Name"));
    const struct snbt *lore = snbt_get(display, "Lore");
    for (size_t i = 0; lore != NULL && i < lore->count; i++)
        LW_APPEND(arena, item->lore, item->n_lore, snbt_chat_text(arena, lore->items[i]));
    const struct snbt *colour = snbt_get(display, "color");
    return colour == NULL || carry_number(importer, item, CARRY_DYE, colour->text);
}

static bool read_skull(struct importer *importer, const struct snbt *owner, Item *item)
{
    const struct snbt *textures = snbt_get(snbt_get(owner, "Properties"), "textures");
    if (textures != NULL && textures->count > 0)
        return carry_skin(importer, item, text_of(textures->items[0], "Value"));
    return carry_skin(importer, item,
                      owner->kind == SNBT_COMPOUND ? text_of(owner, "Name") : owner->text);
}

static bool read_entry(struct importer *importer, const struct snbt *entry, Item *item)
{
    struct lw_arena *arena = importer->arena;
    const char *key = entry->key;
    const char *number = digits_of(arena, entry->text);
    if (lw_text_equal(key, "Enchantments") || lw_text_equal(key, "StoredEnchantments"))
        return read_enchantments(importer, entry, item);
    if (lw_text_equal(key, "display"))
        return read_display(importer, entry, item);
    if (lw_text_equal(key, "SkullOwner"))
        return read_skull(importer, entry, item);
    if (lw_text_equal(key, "Damage"))
        return carry_number(importer, item, CARRY_DAMAGE, number);
    if (lw_text_equal(key, "RepairCost"))
        return carry_number(importer, item, CARRY_REPAIR_COST, number);
    if (lw_text_equal(key, "CustomModelData"))
        return carry_number(importer, item, CARRY_MODEL, number);
    if (lw_text_equal(key, "Fireworks") && entry->count == 1 && snbt_get(entry, "Flight") != NULL)
        return carry_number(importer, item, CARRY_FLIGHT,
                            digits_of(arena, text_of(entry, "Flight")));
    if (lw_text_equal(key, "Potion"))
        return carry_potion(importer, item, entry->text);
    if (lw_text_equal(key, "Trim"))
        return carry_trim(importer, item, text_of(entry, "pattern"), text_of(entry, "material"));
    if (lw_text_equal(key, "Unbreakable") && !lw_text_equal(number, "0"))
        carry_component(importer, item, "unbreakable", "{}");
    if (lw_text_equal(key, "PublicBukkitValues"))
        carry_component(importer, item, "custom_data",
                        lw_text_format(arena, "{%.*s}", (int)entry->source.size,
                                       (const char *)entry->source.data));
    /* An unloaded crossbow, or an emptied bundle, says so with a zero and an empty list. */
    if ((entry->kind == SNBT_LIST || entry->kind == SNBT_COMPOUND) && entry->count == 0)
        return true;
    if (lw_text_equal(key, "Charged"))
        return lw_text_equal(number, "0");
    /* HideFlags changes only the tooltip. */
    return lw_text_equal(key, "Unbreakable") || lw_text_equal(key, "PublicBukkitValues") ||
           lw_text_equal(key, "HideFlags");
}

const char *stack_read_tag(struct importer *importer, const struct snbt *tag, Item *item)
{
    const char *cause = NULL;
    for (size_t i = 0; i < tag->count; i++)
        if (!read_entry(importer, tag->items[i], item))
            cause = lw_text_format(importer->arena,
                                   "its '%s' is from before Minecraft 1.20.5; have the plugin save "
                                   "it on a newer server",
                                   lw_text_clip(importer->arena, tag->items[i]->key, 64));
    return cause;
}
