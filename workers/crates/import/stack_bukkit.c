/* Reads an ItemStack as Bukkit writes it into YAML, which older in-game editors used. */
#include "game/goods.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/stack.h"

/* JSON since 1.16, and before that text with colour codes. */
static char *read_line(struct lw_arena *arena, const struct lw_yaml *node)
{
    return snbt_chat_text(arena, &(struct snbt){.kind = SNBT_STRING, .text = node->text});
}

static const char *colour_of(struct lw_arena *arena, const struct lw_yaml *colour)
{
    return lw_text_format(arena, "%u",
                          lw_yaml_u32(colour, "RED", 0, 0, UINT8_MAX) << 16 |
                              lw_yaml_u32(colour, "GREEN", 0, 0, UINT8_MAX) << 8 |
                              lw_yaml_u32(colour, "BLUE", 0, 0, UINT8_MAX));
}

static bool read_meta(struct importer *importer, const struct lw_yaml *entry, Item *item)
{
    struct lw_arena *arena = importer->arena;
    const char *key = entry->key;
    if (lw_text_equal(key, "Damage"))
        return carry_number(importer, item, CARRY_DAMAGE, entry->text);
    if (lw_text_equal(key, "repair-cost"))
        return carry_number(importer, item, CARRY_REPAIR_COST, entry->text);
    if (lw_text_equal(key, "custom-model-data"))
        return carry_number(importer, item, CARRY_MODEL, entry->text);
    if (lw_text_equal(key, "power"))
        return carry_number(importer, item, CARRY_FLIGHT, entry->text);
    if (lw_text_equal(key, "color") && entry->kind == LW_YAML_MAP)
        return carry_number(importer, item, CARRY_DYE, colour_of(arena, entry));
    if (lw_text_equal(key, "skull-owner") && entry->kind == LW_YAML_SCALAR)
        return carry_skin(importer, item, entry->text);
    if (lw_text_equal(key, "potion-type"))
        return carry_potion(importer, item, entry->text);

    bool carried = true;
    if (lw_text_equal(key, "display-name")) {
        item->name = read_line(arena, entry);
    } else if (lw_text_equal(key, "lore")) {
        LW_YAML_EACH (line, entry)
            LW_APPEND(arena, item->lore, item->n_lore, read_line(arena, line));
    } else if (lw_text_equal(key, "enchants") || lw_text_equal(key, "stored-enchants")) {
        LW_YAML_EACH (level, entry)
            carried &= carry_enchantment(importer, item, level->key, level->text);
    } else if (lw_text_equal(key, "Unbreakable")) {
        if (carry_is_in_use(entry, ""))
            carry_component(importer, item, "unbreakable", "{}");
    } else {
        carried = lw_text_equal(key, "==") || lw_text_equal(key, "meta-type") ||
                  lw_text_equal(key, "ItemFlags") || lw_text_equal(key, "blockMaterial") ||
                  (lw_text_starts_with(key, "charged") && !carry_is_in_use(entry, ""));
    }
    return carried;
}

/* Since 1.21.5 Paper writes the game's own id and count, and each component as SNBT. */
static const char *as_snbt(struct lw_arena *arena, const struct lw_yaml *node)
{
    struct lw_texts parts = {0};
    LW_YAML_EACH (entry, lw_yaml_map(node, "components"))
        LW_APPEND(arena, parts.items, parts.count,
                  lw_text_format(arena, "\"%s\":%s", entry->key, entry->text));
    return lw_text_format(arena, "{id:\"%s\",count:%s,components:{%s}}",
                          lw_yaml_word(node, "id", ""), lw_yaml_word(node, "count", "1"),
                          lw_text_join(arena, (const char *const *)parts.items, parts.count, ","));
}

struct stack stack_from_bukkit(struct importer *importer, const struct lw_yaml *node)
{
    struct lw_arena *arena = importer->arena;
    if (node->kind != LW_YAML_MAP)
        return stack_lost("it is not an item as Bukkit saves one");
    lw_yaml_lenient(node);
    if (lw_yaml_get(node, "id") != NULL)
        return stack_from_snbt(importer, as_snbt(arena, node));
    /* A stack with no `v` is from before 1.13: its type is an old name, and `damage` its data. */
    const char *name = lw_yaml_word(node, "type", "");
    bool is_old = lw_yaml_get(node, "v") == NULL && !lw_text_starts_with(name, "LEGACY_");
    if (lw_text_equal(name, "AIR"))
        return stack_empty();
    const char *type = lw_text_format(arena, "%s%s:%s", is_old ? "LEGACY_" : "", name,
                                      lw_yaml_word(node, "damage", "0"));
    Item *item = lw_item_new(arena, NULL, lw_yaml_u32(node, "amount", 1, 1, LW_ITEM_MAX_AMOUNT));
    if (!carry_type(importer, item, type))
        return stack_lost("its type is not an item with a name in today's game");
    LW_YAML_EACH (entry, lw_yaml_map(node, "meta"))
        if (!read_meta(importer, entry, item))
            return stack_lost(lw_text_format(arena, "its '%s' has no counterpart here",
                                             lw_text_clip(arena, entry->key, 64)));
    return (struct stack){.item = item, .shown = item, .name = ""};
}
