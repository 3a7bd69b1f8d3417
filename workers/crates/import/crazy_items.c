/* Reads items in CrazyCrates' two forms: one line of options, and a map. */
#include "workers/crates/import/crazy_items.h"

#include "game/goods.h"
#include "workers/crates/import/carry.h"
#include "workers/crates/import/nbt.h"

struct reader {
    struct importer *importer;
    Item *item;
    const char *cause; /* Set once the item cannot be carried. */
    const char *trim_pattern;
    const char *trim_material;
};

static void leave_out(struct importer *importer, const struct lw_yaml *node, const char *option)
{
    carry_not(importer, node, lw_text_format(importer->arena, "the item option '%s'", option));
}

/* The in-game editor saves the whole item, and other options then change it. */
static void read_data(struct reader *reader, const char *data)
{
    const char *text = nbt_from_base64(reader->importer->arena, data);
    struct stack stack = text != NULL ? stack_from_snbt(reader->importer, text)
                                      : stack_lost("its saved data is not an item of the game");
    if (stack.item != NULL)
        reader->item = stack.item;
    else
        reader->cause = stack.cause;
}

/* The options that have one value in both forms. False if it is none, or cannot be carried. */
static bool read_scalar(struct reader *reader, const struct lw_yaml *node, const char *key,
                        const char *value)
{
    struct importer *importer = reader->importer;
    Item *item = reader->item;
    if (lw_text_equal(key, "damage"))
        return carry_number(importer, item, CARRY_DAMAGE, value);
    if (lw_text_equal(key, "custom-model-data"))
        return carry_number(importer, item, CARRY_MODEL, value);
    if (lw_text_equal(key, "player"))
        return carry_skin(importer, item, value);
    if (lw_text_equal(key, "item") || lw_text_equal(key, "material")) {
        if (!carry_type(importer, item, value))
            reader->cause = lw_text_format(
                importer->arena, "'%s' is not an item with a name in today's game", value);
    } else if (lw_text_equal(key, "data")) {
        read_data(reader, value);
    } else if (lw_text_equal(key, "amount")) {
        item->amount =
            lw_yaml_u32(lw_yaml_lenient(lw_yaml_part(node, value)), "", 1, 1, LW_ITEM_MAX_AMOUNT);
    } else if (lw_text_equal(key, "name")) {
        item->name = LW_BORROW(value);
    } else if (lw_text_equal(key, "trim-pattern")) {
        reader->trim_pattern = value;
    } else if (lw_text_equal(key, "trim-material")) {
        reader->trim_material = value;
    } else if (lw_text_equal(key, "unbreakable-item") || lw_text_equal(key, "unbreakable")) {
        if (!lw_text_equal_any_case(value, "false"))
            carry_component(importer, item, "unbreakable", "{}");
    } else {
        return false;
    }
    return true;
}

static void read_option(struct reader *reader, const struct lw_yaml *node, char *option)
{
    struct lw_arena *arena = reader->importer->arena;
    char *value = option + strcspn(option, ":");
    if (*value != '\0')
        *value++ = '\0';
    const char *key = lw_text_trim(arena, option);
    if (lw_text_equal_any_case(key, "Lore"))
        reader->item->lore = lw_text_split(arena, value, ',', &reader->item->n_lore);
    else if (key[0] != '\0' && !read_scalar(reader, node, lw_text_lower(arena, key), value) &&
             !carry_enchantment(reader->importer, reader->item, key, value))
        leave_out(reader->importer, node, key);
}

/* A comma and a space part the options, and a comma alone parts the lines of lore. */
static void read_line(struct reader *reader, const struct lw_yaml *node)
{
    for (char *option = lw_text_copy(reader->importer->arena, node->text); option != NULL;) {
        char *next = strstr(option, ", ");
        if (next != NULL) {
            *next = '\0';
            next += strlen(", ");
        }
        read_option(reader, node, option);
        option = next;
    }
}

static void read_map(struct reader *reader, const struct lw_yaml *node)
{
    struct importer *importer = reader->importer;
    if (carry_is_in_use(node, "data"))
        read_data(reader, lw_yaml_word(node, "data", ""));
    LW_YAML_EACH (entry, node) {
        const char *key = lw_text_lower(importer->arena, entry->key);
        bool is_set = entry->text[0] != '\0' || entry->count > 0;
        if (!is_set || lw_text_equal(key, "data"))
            continue;
        if (lw_text_equal(key, "settings")) {
            read_map(reader, lw_yaml_map(entry, ""));
        } else if (lw_text_equal(key, "trim")) {
            reader->trim_pattern = lw_yaml_word(entry, "pattern", "");
            reader->trim_material = lw_yaml_word(entry, "material", "");
        } else if (lw_text_equal(key, "lore")) {
            struct lw_texts lore = lw_yaml_texts(entry, "");
            reader->item->lore = lore.items;
            reader->item->n_lore = lore.count;
        } else if (lw_text_equal(key, "enchantments")) {
            LW_YAML_EACH (level, lw_yaml_map(entry, ""))
                if (!carry_enchantment(importer, reader->item, level->key, level->text))
                    leave_out(importer, level, level->key);
        } else if ((entry->count > 0 || !read_scalar(reader, entry, key, entry->text)) &&
                   carry_is_in_use(entry, "")) {
            leave_out(importer, entry, entry->key);
        }
    }
}

struct stack crazy_read_item(struct importer *importer, const struct lw_yaml *node)
{
    if (strlen(node->text) > (size_t)2 * SNBT_MAX_BYTES)
        return stack_lost("its line is longer than 128 KiB");
    struct reader reader = {importer, lw_item_new(importer->arena, NULL, 1), NULL, "", ""};
    if (node->kind == LW_YAML_MAP)
        read_map(&reader, node);
    else
        read_line(&reader, node);
    if (reader.cause != NULL || reader.item->material == NULL)
        return stack_lost(reader.cause != NULL ? reader.cause : "it names no material");
    if (!carry_trim(importer, reader.item, reader.trim_pattern, reader.trim_material) &&
        (reader.trim_pattern[0] != '\0' || reader.trim_material[0] != '\0'))
        leave_out(importer, node, "trim");
    return (struct stack){.item = reader.item, .shown = reader.item, .name = ""};
}

Item *crazy_read_look(struct importer *importer, const char *written)
{
    struct lw_arena *arena = importer->arena;
    Item *item = lw_item_new(arena, NULL, 1);
    if (carry_type(importer, item, written))
        return item;
    /* "POTION:STRENGTH" and "LEATHER_BOOTS:RED" can at least be shown without their colour. */
    const char *plain = lw_arena_copy(arena, written, strcspn(written, ":"));
    bool is_tinted = strstr(lw_text_upper(arena, plain), "POTION") != NULL ||
                     lw_text_starts_with(lw_text_upper(arena, plain), "LEATHER_");
    return is_tinted && carry_type(importer, item, plain) ? item : NULL;
}

Item *crazy_read_display(struct importer *importer, const struct lw_yaml *prize)
{
    struct lw_arena *arena = importer->arena;
    const char *written = lw_yaml_word(prize, "DisplayItem", "");
    Item *item = crazy_read_look(importer, written);
    if (item == NULL) {
        if (written[0] != '\0')
            lw_yaml_warn(lw_yaml_at(prize, "DisplayItem"),
                         "'%s' is not an item with a name in today's game, so it is not shown.",
                         written);
        return NULL;
    }
    const struct lw_yaml *amount = lw_yaml_get(prize, "DisplayAmount");
    item->amount =
        lw_yaml_u32(amount != NULL ? lw_yaml_lenient(amount) : NULL, "", 1, 1, LW_ITEM_MAX_AMOUNT);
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
