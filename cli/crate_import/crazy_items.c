/* Reads items in CrazyCrates' two forms: one line of options, and a map. */
#include "cli/crate_import/crazy_items.h"

#include "cli/crate_import/carry.h"
#include "game/goods.h"

#define UNBREAKABLE "{\"minecraft:unbreakable\":{}}"

static void set_material(struct importer *importer, const char *text, Item *item,
                         const char **cause)
{
    item->material = LW_BORROW(carry_material(importer->arena, text));
    *cause = lw_text_format(importer->arena, "'%s' is no item that has a plain name today", text);
}

static void leave_out(struct importer *importer, const struct lw_yaml *node, const char *option)
{
    carry_not(importer, node, lw_text_format(importer->arena, "the item option '%s'", option));
}

static void read_option(struct importer *importer, const struct lw_yaml *node, char *option,
                        Item *item, const char **cause)
{
    struct lw_arena *arena = importer->arena;
    char *value = option + strcspn(option, ":");
    if (*value != '\0')
        *value++ = '\0';
    const char *key = lw_text_trim(arena, option);
    if (lw_text_equal_any_case(key, "Item"))
        set_material(importer, value, item, cause);
    else if (lw_text_equal_any_case(key, "Amount"))
        item->amount = lw_yaml_u32(lw_yaml_part(node, value), "", 1, 1, LW_ITEM_MAX_AMOUNT);
    else if (lw_text_equal_any_case(key, "Name"))
        item->name = value;
    else if (lw_text_equal_any_case(key, "Lore"))
        item->lore = lw_text_split(arena, value, ',', &item->n_lore);
    else if (lw_text_equal_any_case(key, "Unbreakable-Item") ||
             lw_text_equal_any_case(key, "Unbreakable"))
        item->components = LW_BORROW(lw_text_equal_any_case(value, "false") ? "" : UNBREAKABLE);
    else if (key[0] != '\0' && !carry_enchantment(importer, item, key, value))
        leave_out(importer, node, key);
}

/* A comma and a space part the options, and a comma alone parts the lines of lore. */
static void read_line(struct importer *importer, const struct lw_yaml *node, Item *item,
                      const char **cause)
{
    for (char *option = lw_text_copy(importer->arena, node->text); option != NULL;) {
        char *next = strstr(option, ", ");
        if (next != NULL) {
            *next = '\0';
            next += strlen(", ");
        }
        read_option(importer, node, option, item, cause);
        option = next;
    }
}

static void read_map(struct importer *importer, const struct lw_yaml *node, Item *item,
                     const char **cause)
{
    LW_YAML_EACH (entry, node) {
        if (lw_text_equal_any_case(entry->key, "material")) {
            set_material(importer, lw_yaml_word(entry, "", ""), item, cause);
        } else if (lw_text_equal_any_case(entry->key, "amount")) {
            item->amount = lw_yaml_u32(entry, "", 1, 1, LW_ITEM_MAX_AMOUNT);
        } else if (lw_text_equal_any_case(entry->key, "name")) {
            item->name = LW_BORROW(lw_yaml_text(entry, "", ""));
        } else if (lw_text_equal_any_case(entry->key, "lore")) {
            struct lw_texts lore = lw_yaml_texts(entry, "");
            item->lore = lore.items;
            item->n_lore = lore.count;
        } else if (lw_text_equal_any_case(entry->key, "unbreakable")) {
            item->components = LW_BORROW(lw_yaml_bool(entry, "", false) ? UNBREAKABLE : "");
        } else if (lw_text_equal_any_case(entry->key, "enchantments")) {
            LW_YAML_EACH (level, lw_yaml_map(entry, ""))
                if (!carry_enchantment(importer, item, level->key, level->text))
                    leave_out(importer, level, level->key);
        } else if (carry_is_in_use(entry, "")) {
            leave_out(importer, entry, entry->key);
        }
    }
}

Item *crazy_read_item(struct importer *importer, const struct lw_yaml *node, const char **cause)
{
    Item *item = lw_item_new(importer->arena, NULL, 1);
    *cause = "it names no material";
    if (node->kind == LW_YAML_MAP)
        read_map(importer, node, item, cause);
    else
        read_line(importer, node, item, cause);
    return item->material != NULL ? item : NULL;
}

Item *crazy_read_display(struct importer *importer, const struct lw_yaml *prize)
{
    struct lw_arena *arena = importer->arena;
    const char *written = lw_yaml_word(prize, "DisplayItem", "");
    const char *material = carry_material(arena, written);
    if (material == NULL) {
        if (written[0] != '\0')
            lw_yaml_warn(lw_yaml_at(prize, "DisplayItem"),
                         "'%s' is no item that has a plain name today, so it is not shown.",
                         written);
        return NULL;
    }
    const struct lw_yaml *amount = lw_yaml_get(prize, "DisplayAmount");
    Item *item = lw_item_new(
        arena, material,
        lw_yaml_u32(amount != NULL ? lw_yaml_lenient(amount) : NULL, "", 1, 1, LW_ITEM_MAX_AMOUNT));
    LW_YAML_EACH (entry, lw_yaml_list(prize, "DisplayEnchantments")) {
        char *name = lw_text_copy(arena, entry->text);
        char *colon = strrchr(name, ':');
        if (colon != NULL)
            *colon = '\0';
        if (colon == NULL || !carry_enchantment(importer, item, name, colon + 1))
            leave_out(importer, entry, name);
    }
    return item;
}
