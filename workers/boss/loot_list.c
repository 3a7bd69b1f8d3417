/*
 * Reads `uniqueLootList`. An entry has one of three forms, and a bad one is left out with a
 * warning:
 *
 *     sword.yml:0.5:some.permission
 *     filename=sword.yml:chance=0.5:amount=2
 *     {filename: sword.yml, chance: 0.5, difficultyID: 1}
 */
#include "game/goods.h"
#include "minecraft/names.h"
#include "workers/boss/drops.h"
#include "workers/boss/reading.h"

enum key {
    FILENAME,
    MATERIAL,
    TYPE, /* Another name for MATERIAL. */
    CURRENCY_AMOUNT,
    COMMAND,
    CHANCE,
    AMOUNT,
    PERMISSION,
    DIFFICULTY,
    ITEM_LEVEL, /* These two are for arenas, and a boss ignores them. */
    WAVE,
    KEY_COUNT,
};

static const char *const key_names[KEY_COUNT] = {
    "filename", "material",   "type",         "currencyAmount", "command", "chance",
    "amount",   "permission", "difficultyID", "itemLevel",      "wave",
};

enum {
    COMMAND_TIMES_MAX = 64,
    MATERIAL_MAX_BYTES = 64,
};

struct fields {
    const struct lw_yaml *entry;
    const struct lw_yaml *values[KEY_COUNT];
};

static enum key key_named(const char *name)
{
    enum key key = FILENAME;
    while (key < KEY_COUNT && !lw_text_equal_any_case(name, key_names[key]))
        key++;
    return key;
}

static void warn_of_key(struct lw_arena *arena, const struct lw_yaml *node, const char *name)
{
    lw_yaml_warn(node, "'%s' is not a key of a loot entry, and is ignored%s", name,
                 lw_suggest_among(arena, name, key_names, KEY_COUNT));
}

static void split_map(struct lw_arena *arena, struct fields *fields)
{
    LW_YAML_EACH (value, fields->entry) {
        enum key key = key_named(value->key);
        if (key == KEY_COUNT)
            warn_of_key(arena, value, value->key);
        else if (value->kind != LW_YAML_NULL)
            fields->values[key] = value;
    }
}

/* A colon that no known key follows belongs to the value: "command=give %player% minecraft:egg". */
static void split_pairs(struct lw_arena *arena, struct fields *fields, char **parts, size_t count)
{
    const char *texts[KEY_COUNT] = {0};
    enum key last = KEY_COUNT;
    for (size_t i = 0; i < count; i++) {
        size_t size = strcspn(parts[i], "=");
        const char *name = lw_text_trim(arena, lw_arena_copy(arena, parts[i], size));
        enum key key = parts[i][size] == '=' ? key_named(name) : KEY_COUNT;
        bool namespaced =
            (last == MATERIAL || last == TYPE) && lw_text_equal_any_case(texts[last], "minecraft");
        if (key != KEY_COUNT) {
            texts[key] = parts[i] + size + 1;
            last = key;
        } else if (last == COMMAND) {
            texts[last] = lw_text_format(arena, "%s:%s", texts[last], parts[i]);
        } else if (namespaced) {
            texts[last] = parts[i];
        } else if (i == 0 && parts[i][size] == '\0') {
            texts[FILENAME] = parts[i];
        } else if (*name != '\0') {
            warn_of_key(arena, fields->entry, name);
        }
    }
    for (size_t key = 0; key < KEY_COUNT; key++)
        if (texts[key] != NULL)
            fields->values[key] = lw_yaml_part(fields->entry, texts[key]);
}

static void split_text(struct lw_arena *arena, struct fields *fields, const char *text)
{
    static const enum key in_order[] = {FILENAME, CHANCE, PERMISSION};
    size_t count;
    char **parts = lw_text_split(arena, text, ':', &count);
    if (strchr(text, '=') != NULL) {
        split_pairs(arena, fields, parts, count);
        return;
    }
    for (size_t i = 0; i < count && i < LW_COUNT(in_order); i++)
        if (parts[i][0] != '\0')
            fields->values[in_order[i]] = lw_yaml_part(fields->entry, parts[i]);
    if (count > LW_COUNT(in_order))
        lw_yaml_warn(fields->entry, "What follows item:chance:permission is ignored.");
}

static struct fields split(struct lw_arena *arena, const struct lw_yaml *entry)
{
    struct fields fields = {.entry = entry};
    const struct lw_yaml *only = entry->count == 1 ? entry->items[0] : NULL;
    if (entry->kind != LW_YAML_MAP) {
        split_text(arena, &fields, boss_read_text(entry, BOSS_LINE_MAX_BYTES));
    } else if (only != NULL && only->kind == LW_YAML_SCALAR && strchr(only->key, '.') != NULL) {
        /* A space after the colon of "sword.yml: 0.5" makes it a map. */
        split_text(arena, &fields, lw_text_format(arena, "%s:%s", only->key, only->text));
    } else {
        split_map(arena, &fields);
    }
    return fields;
}

static struct lw_texts read_difficulties(struct lw_arena *arena, const struct lw_yaml *node)
{
    struct lw_texts ids = {0};
    LW_YAML_EACH (entry, lw_yaml_list(node, "")) {
        size_t count;
        char **parts = lw_text_split(arena, lw_yaml_word(entry, "", ""), ',', &count);
        for (size_t i = 0; i < count; i++)
            if (parts[i][0] != '\0')
                LW_APPEND(arena, ids.items, ids.count, lw_text_trim(arena, parts[i]));
    }
    for (size_t i = 0; i < ids.count; i++)
        if (difficulty_tier(ids.items[i], false) == BOSS_TIER_COUNT &&
            !lw_text_is_made_of(ids.items[i], "0123456789"))
            lw_yaml_warn(node,
                         "'%s' is none of 0, 1, 2, normal, hard and mythic, so it matches only a "
                         "difficulty with that very id.",
                         ids.items[i]);
    return ids;
}

/* Each of these fills in what the entry gives, and returns NULL or a sentence on why it cannot. The
 * sentence is empty if the report has the reason already.
 */

static const char *read_coins(struct lw_arena *arena, const struct lw_yaml *node, BossDrop *drop)
{
    drop->coins = lw_yaml_int(node, "", 0, 0, INT32_MAX);
    drop->label = lw_text_format(arena, "%lld coins", (long long)drop->coins);
    return drop->coins > 0 ? NULL : "It pays no coins.";
}

static const char *read_material(struct lw_arena *arena, const struct lw_yaml *node,
                                 struct boss_loot_entry *loot)
{
    const char *material = lw_mc_yaml_plugin_name(node, LW_MC_ITEM, lw_yaml_word(node, "", ""),
                                                  "this loot entry is left out");
    if (material == NULL)
        return "";
    loot->drop->label = LW_BORROW(material);
    loot->drop->item = lw_item_new(arena, material, loot->amount);
    if (lw_gear_has_durability(material))
        loot->drop->item->durability = LW_NEW(arena, Durability);
    return NULL;
}

static const char *read_command(struct lw_arena *arena, const struct lw_yaml *node,
                                struct boss_loot_entry *loot)
{
    loot->drop->console_command = boss_read_command(node);
    loot->drop->label = lw_text_clip(arena, loot->drop->console_command, MATERIAL_MAX_BYTES);
    loot->drop->times = loot->amount;
    if (loot->amount > COMMAND_TIMES_MAX)
        return lw_text_format(arena, "A command runs at most %d times.", COMMAND_TIMES_MAX);
    return loot->drop->console_command[0] != '\0' ? NULL : "It has no command.";
}

static const char *read_prize(const struct boss_reader *reader, const struct fields *fields,
                              struct boss_loot_entry *loot)
{
    const struct lw_yaml *const *values = fields->values;
    if (values[CURRENCY_AMOUNT] != NULL)
        return read_coins(reader->arena, values[CURRENCY_AMOUNT], loot->drop);
    if (values[MATERIAL] != NULL || values[TYPE] != NULL)
        return read_material(reader->arena, values[values[MATERIAL] != NULL ? MATERIAL : TYPE],
                             loot);
    if (values[COMMAND] != NULL)
        return read_command(reader->arena, values[COMMAND], loot);
    const char *name = lw_yaml_word(values[FILENAME], "", NULL);
    if (name == NULL)
        return "It has no filename, material, currencyAmount or command.";
    loot->custom_item = lw_catalog_item(reader->config->catalog, name);
    if (loot->custom_item == NULL)
        return lw_catalog_why_missing(reader->arena, reader->config->catalog, name,
                                      lw_report_may_search(reader->report));
    loot->drop->class_loot = loot->custom_item->type == LW_ITEM_TYPE_CLASS_LOOT;
    return NULL;
}

static const char *read_entry(const struct boss_reader *reader, const struct lw_yaml *entry,
                              struct boss_loot_entry *loot)
{
    struct fields fields = split(reader->arena, entry);
    BossDrop *drop = loot->drop = LW_NEW(reader->arena, BossDrop);
    drop->chance = boss_read_chance(fields.values[CHANCE]);
    if (drop->chance < 0)
        return "Its chance cannot be read.";
    loot->amount = fields.values[AMOUNT] == NULL
                       ? 1
                       : lw_yaml_u32(fields.values[AMOUNT], "", 0, 0, LW_ITEM_MAX_AMOUNT);
    if (loot->amount == 0)
        return "Its amount is not from 1 to 10,000.";
    const char *permission = lw_yaml_word(fields.values[PERMISSION], "", "");
    if (strlen(permission) > BOSS_NAME_MAX_BYTES)
        return "Its permission is too long.";
    if (*permission != '\0')
        LW_APPEND(reader->arena, drop->permissions, drop->n_permissions, LW_BORROW(permission));
    loot->difficulties = read_difficulties(reader->arena, fields.values[DIFFICULTY]);
    return read_prize(reader, &fields, loot);
}

void boss_read_loot(const struct boss_reader *reader)
{
    struct boss_file *file = reader->file;
    const struct lw_yaml *list = lw_yaml_list(boss_field(reader, "uniqueLootList"), "");
    size_t weight = 0;
    LW_YAML_EACH (entry, list) {
        if (entry->count == 0 && entry->text[0] == '\0')
            continue;
        struct boss_loot_entry loot = {0};
        const char *fault = read_entry(reader, entry, &loot);
        if (fault != NULL) {
            if (*fault != '\0')
                lw_yaml_warn(entry, "This loot entry is left out. %s", fault);
            continue;
        }
        LW_APPEND(reader->arena, file->loot, file->loot_count, loot);
        if (loot.drop->class_loot)
            boss_read_class_terms(reader);
        weight += drop_weight(drop_of_entry(reader->arena, &loot, BOSS_LEVEL_MAX));
        if (weight > DROPS_MAX_BYTES) {
            boss_reader_fail(reader, entry->place,
                             "With this entry, the loot of one damager could pass the limit of %d "
                             "bytes.",
                             DROPS_MAX_BYTES);
            return;
        }
    }
}
