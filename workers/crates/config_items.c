/* Reads the texts and items of a crate file. */
#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/crates/config_parts.h"

enum {
    ENCHANTMENTS_MAX = 64,
    ENCHANTMENT_LEVEL_MAX = 32767,
};

const char *crate_read_text(const struct lw_yaml *node, const char *path, const char *fallback)
{
    const char *text = lw_yaml_text(node, path, NULL);
    if (text != NULL && strlen(text) > CRATE_TEXT_MAX_BYTES) {
        lw_yaml_error(lw_yaml_at(node, path), "This text is longer than %d bytes.",
                      CRATE_TEXT_MAX_BYTES);
        return fallback;
    }
    return text != NULL ? text : fallback;
}

struct lw_texts crate_read_lines(const struct lw_yaml *node, const char *path)
{
    struct lw_texts lines = lw_yaml_texts(node, path);
    size_t size = 0;
    for (size_t i = 0; i < lines.count; i++)
        size += strlen(lines.items[i]);
    if (lines.count <= CRATE_LORE_MAX_LINES && size <= 2 * CRATE_TEXT_MAX_BYTES)
        return lines;
    lw_yaml_error(lw_yaml_at(node, path), "'%s' may have at most %d lines and %d bytes.", path,
                  CRATE_LORE_MAX_LINES, 2 * CRATE_TEXT_MAX_BYTES);
    return (struct lw_texts){0};
}

const struct lw_yaml *const *crate_read_maps(const struct crate_reader *reader,
                                             const struct lw_yaml *node, const char *path,
                                             size_t max_count)
{
    const struct lw_yaml **maps = NULL;
    size_t count = 0;
    const struct lw_yaml *value = lw_yaml_get(node, path);
    if (value != NULL && value->kind == LW_YAML_MAP) {
        LW_APPEND(reader->arena, maps, count, value);
    } else {
        LW_YAML_EACH (entry, lw_yaml_list(node, path)) {
            if (count == max_count) {
                lw_yaml_error(entry, "'%s' may have at most %zu entries.", path, max_count);
                break;
            }
            if (lw_yaml_map(entry, "") != NULL)
                LW_APPEND(reader->arena, maps, count, entry);
        }
    }
    LW_APPEND(reader->arena, maps, count, NULL);
    return maps;
}

/* NULL for no item. */
static const char *read_material(struct lw_arena *arena, const struct lw_yaml *node)
{
    const char *material = lw_mc_yaml_name(node, LW_MC_ITEM, lw_yaml_word(node, "", "AIR"));
    if (material == NULL || lw_text_equal(material, "AIR"))
        return NULL;
    return strchr(material, ':') != NULL ? lw_text_lower(arena, material) : material;
}

static void read_enchantments(struct lw_arena *arena, const struct lw_yaml *map, Item *item)
{
    if (map != NULL && map->count > ENCHANTMENTS_MAX) {
        lw_yaml_error(map, "An item may have at most %d enchantments.", ENCHANTMENTS_MAX);
        return;
    }
    LW_YAML_EACH (entry, map) {
        Enchantment *enchantment = LW_NEW(arena, Enchantment);
        enchantment->name = LW_BORROW(lw_mc_yaml_name(entry, LW_MC_ENCHANTMENT, entry->key));
        enchantment->level = lw_yaml_u32(entry, "", 1, 1, ENCHANTMENT_LEVEL_MAX);
        if (enchantment->name == NULL)
            continue;
        for (size_t i = 0; i < item->n_enchantments; i++)
            if (lw_text_equal(item->enchantments[i]->name, enchantment->name))
                lw_yaml_error(entry, "The item lists %s twice.", enchantment->name);
        LW_APPEND(arena, item->enchantments, item->n_enchantments, enchantment);
    }
}

static const char *read_components(const struct lw_yaml *item)
{
    const char *text = lw_yaml_word(item, "components", "");
    if (text[0] == '\0' || (text[0] == '{' && lw_text_ends_with(text, "}") &&
                            strlen(text) <= CRATE_COMPONENTS_MAX_BYTES))
        return text;
    lw_yaml_error(lw_yaml_at(item, "components"),
                  "'components' is SNBT in braces and in quotes, of at most %d bytes.",
                  CRATE_COMPONENTS_MAX_BYTES);
    return "";
}

Item *crate_read_item(const struct crate_reader *reader, const struct lw_yaml *node,
                      const char *path)
{
    struct lw_arena *arena = reader->arena;
    const struct lw_yaml *value = lw_yaml_get(node, path);
    if (value == NULL)
        return NULL;
    bool is_map = value->kind == LW_YAML_MAP;
    const char *material =
        read_material(arena, is_map ? lw_yaml_require(value, "material") : value);
    Item *item = lw_item_new(arena, material, 1);
    if (is_map) {
        item->amount = lw_yaml_u32(value, "amount", 1, 1, LW_ITEM_MAX_AMOUNT);
        item->name = LW_BORROW(crate_read_text(value, "name", ""));
        struct lw_texts lore = crate_read_lines(value, "lore");
        item->lore = lore.items;
        item->n_lore = lore.count;
        item->components = LW_BORROW(read_components(value));
        read_enchantments(arena, lw_yaml_map(value, "enchantments"), item);
        lw_yaml_refuse_unknown(value, "");
    }
    return material != NULL ? item : NULL;
}

Item *crate_read_stack(const struct crate_reader *reader, const struct lw_yaml *node)
{
    Item *item = crate_read_item(reader, node, "item");
    uint32_t amount = lw_yaml_u32(node, "amount", 0, 1, LW_ITEM_MAX_AMOUNT);
    if (item != NULL && amount != 0)
        item->amount = amount;
    return item;
}
