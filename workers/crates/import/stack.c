/* Turns an item's SNBT into the fields that rules read, and keeps the rest as it is written. */
#include "workers/crates/import/stack.h"

#include <stdlib.h>

#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/crates/import/carry.h"

static const struct snbt *component(const struct snbt *components, const char *name)
{
    const struct snbt *found = snbt_get(components, name);
    return found != NULL ? found : snbt_get(components, name + strlen("minecraft:"));
}

/* False, and the item gets none, if one is a data pack's or a plugin's. */
static bool lift_enchantments(struct importer *importer, const struct snbt *entry, Item *item)
{
    const struct snbt *levels = snbt_get(entry, "levels"); /* Before 1.21.5. */
    if (levels == NULL)
        levels = entry;
    for (size_t i = 0; i < levels->count; i++) {
        if (!carry_enchantment(importer, item, levels->items[i]->key, levels->items[i]->text)) {
            item->n_enchantments = 0;
            return false;
        }
    }
    return true;
}

static void read_components(struct importer *importer, const struct snbt *components,
                            struct stack *read)
{
    struct lw_arena *arena = importer->arena;
    bool is_book = lw_text_equal(read->item->material, "ENCHANTED_BOOK");
    const struct snbt *lifted =
        component(components, is_book ? "minecraft:stored_enchantments" : "minecraft:enchantments");
    if (lifted != NULL && !lift_enchantments(importer, lifted, read->item))
        lifted = NULL;

    char *rest = lw_arena_alloc(arena, components->source.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; i < components->count; i++) {
        const struct snbt *entry = components->items[i];
        if (entry == lifted)
            continue;
        rest[size] = size == 0 ? '{' : ',';
        memcpy(rest + size + 1, entry->source.data, entry->source.size);
        size += entry->source.size + 1;
    }
    if (size > 0)
        rest[size] = '}';
    read->item->components = rest;

    const struct snbt *name = component(components, "minecraft:custom_name");
    read->name =
        snbt_chat_text(arena, name != NULL ? name : component(components, "minecraft:item_name"));
    const struct snbt *lore = component(components, "minecraft:lore");
    for (size_t i = 0; lore != NULL && i < lore->count; i++)
        LW_APPEND(arena, read->lore.items, read->lore.count, snbt_chat_text(arena, lore->items[i]));
}

static const char *read_stack(struct importer *importer, const struct snbt *stack,
                              struct stack *read)
{
    const struct snbt *id = snbt_get(stack, "id");
    struct lw_mc_name name =
        lw_mc_name_read(importer->arena, LW_MC_ITEM, id != NULL ? id->text : "");
    const char *material = name.name;
    /* The game itself saved this id, so one that the tables lack is from a newer game. */
    if (id != NULL && name.fit == LW_MC_UNKNOWN && lw_text_starts_with(id->text, "minecraft:"))
        material = lw_text_format(importer->arena, LW_MC_UNCHECKED "%s", material);
    else if (name.fit != LW_MC_KNOWN)
        return "its data names no item of the game";
    read->is_empty = lw_text_equal(material, "AIR");
    if (read->is_empty)
        return "it is air";
    const struct snbt *count = snbt_get(stack, "count");
    if (count == NULL)
        count = snbt_get(stack, "Count");
    long amount = count != NULL ? strtol(count->text, NULL, 10) : 1;
    if (amount < 1 || amount > LW_ITEM_MAX_AMOUNT)
        return "its count is not between 1 and 10,000";

    read->shown = read->item = lw_item_new(importer->arena, material, (uint32_t)amount);
    const struct snbt *components = snbt_get(stack, "components");
    if (components != NULL && components->kind == SNBT_COMPOUND)
        read_components(importer, components, read);
    const struct snbt *tag = snbt_get(stack, "tag");
    if (tag == NULL)
        return NULL;
    const char *cause = stack_read_tag(importer, tag, read->item);
    read->name = read->item->name;
    if (cause != NULL)
        read->item = NULL;
    return cause;
}

struct stack stack_lost(const char *cause)
{
    return (struct stack){.cause = cause, .name = ""};
}

struct stack stack_empty(void)
{
    return (struct stack){.cause = "it is empty", .is_empty = true, .name = ""};
}

struct stack stack_from_snbt(struct importer *importer, const char *text)
{
    if (strlen(text) > SNBT_MAX_BYTES)
        return stack_lost("its data is larger than 64 KiB");
    struct stack read = stack_lost("its data is not valid SNBT");
    const struct snbt *stack = snbt_parse(importer->arena, text);
    if (stack != NULL)
        read.cause = read_stack(importer, stack, &read);
    return read;
}
