/* Reads "[namespace:]name[:data]", where the name may be today's, an old one or an old id. */
#include "minecraft/names.h"

#include <stdlib.h>

#include "base/message.h"
#include "minecraft/tables.h"

#define LEGACY_PREFIX "LEGACY_"

enum {
    DECIMAL = 10,
    NUMBER_MAX_DIGITS = 5,
};

static const struct lw_mc_table *const tables[] = {
    [LW_MC_BLOCK] = &lw_mc_blocks,
    [LW_MC_ENTITY] = &lw_mc_entities,
    [LW_MC_ITEM] = &lw_mc_items,
    [LW_MC_MATERIAL] = &lw_mc_items,
    [LW_MC_ENCHANTMENT] = &lw_mc_enchantments,
    [LW_MC_EFFECT] = &lw_mc_effects,
};

struct spelling {
    const char *name;
    unsigned data;
    bool is_foreign;
    bool says_legacy; /* Bukkit's own prefix, as in LEGACY_STONE. */
};

static bool read_number(const char *text, unsigned *number)
{
    if (!lw_text_is_made_of(text, "0123456789") || strlen(text) > NUMBER_MAX_DIGITS)
        return false;
    *number = (unsigned)strtoul(text, NULL, DECIMAL);
    return true;
}

/* The game's own names have '_' where people type a space or a '-'. Other namespaces allow '-'. */
static char *read_word(struct lw_arena *arena, const char *text, bool keeps_dashes)
{
    char *word = lw_text_upper(arena, lw_text_trim(arena, text));
    for (char *at = word; *at != '\0'; at++)
        if (*at == ' ' || (*at == '-' && !keeps_dashes))
            *at = '_';
    return lw_text_is_made_of(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./-") ? word : NULL;
}

static bool read_spelling(struct lw_arena *arena, enum lw_mc_kind kind, const char *text,
                          struct spelling *spelling)
{
    if (strlen(text) > LW_MC_NAME_MAX_BYTES)
        return false;
    size_t count = 0;
    char **parts = lw_text_split(arena, text, ':', &count);
    if (count > 1 && read_number(lw_text_trim(arena, parts[count - 1]), &spelling->data))
        count--;
    const char *space = count == 2 ? read_word(arena, parts[0], true) : "MINECRAFT";
    if (count > 2 || space == NULL)
        return false;
    spelling->is_foreign = !lw_text_equal(space, "MINECRAFT");
    const char *name = read_word(arena, parts[count - 1], spelling->is_foreign);
    if (name == NULL)
        return false;

    spelling->says_legacy = !spelling->is_foreign && lw_text_starts_with(name, LEGACY_PREFIX);
    if (spelling->says_legacy)
        name += strlen(LEGACY_PREFIX);
    else if (spelling->is_foreign && !lw_text_equal(space, "UNCHECKED"))
        name = lw_text_format(arena, "%s:%s", space, name);
    bool is_lower = kind == LW_MC_ENCHANTMENT || kind == LW_MC_EFFECT;
    spelling->name = is_lower ? lw_text_lower(arena, name) : name;
    return true;
}

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

static const char *const *find(const struct lw_mc_table *table, const char *name)
{
    return (const char *const *)bsearch(name, (const void *)table->names, table->count,
                                        sizeof *table->names, compare_names);
}

static const char *find_today(const struct lw_mc_table *table, const char *name)
{
    const char *const *found = find(table, name);
    return found != NULL ? *found : NULL;
}

static const char *find_renamed(const struct lw_mc_table *table, const char *name)
{
    for (size_t i = 0; i < table->renamed_count; i++)
        if (lw_text_equal(table->renamed[i].old_name, name))
            return table->renamed[i].name;
    return NULL;
}

static const char *variants_of(const struct lw_mc_legacy *row, enum lw_mc_kind kind)
{
    return kind == LW_MC_BLOCK ? row->blocks : row->items;
}

/* Bukkit's name wins where the game gave the same one to something else, as with SNOW. */
static const struct lw_mc_legacy *find_legacy(enum lw_mc_kind kind, const char *name)
{
    unsigned id = 0;
    bool is_id = read_number(name, &id);
    const struct lw_mc_legacy *by_game_name = NULL;
    for (const struct lw_mc_legacy *row = lw_mc_legacy; row < lw_mc_legacy + lw_mc_legacy_count;
         row++) {
        if (variants_of(row, kind) == NULL)
            continue;
        if (is_id ? row->id == id : lw_text_equal(row->bukkit_name, name))
            return row;
        if (lw_text_equal(row->game_name, name))
            by_game_name = row;
    }
    return by_game_name;
}

static const char *variant(struct lw_arena *arena, const struct lw_mc_legacy *row,
                           enum lw_mc_kind kind, unsigned data)
{
    const char *at = variants_of(row, kind);
    if (at == NULL || data >= LW_MC_DATA_VALUES)
        return NULL;
    if (kind == LW_MC_BLOCK && strchr(at, ' ') == NULL)
        return at;
    for (; data > 0; data--) {
        at = strchr(at, ' ');
        if (at == NULL)
            return NULL;
        at++;
    }
    return *at != '-' ? lw_arena_copy(arena, at, strcspn(at, " ")) : NULL;
}

static bool is_variant(struct lw_arena *arena, const struct lw_mc_legacy *row, enum lw_mc_kind kind,
                       unsigned data, const char *name)
{
    const char *found = variant(arena, row, kind, data);
    return found != NULL && lw_text_equal(found, name);
}

/* Files that were carried over 1.13 by hand keep the data value: "PLAYER_HEAD:3", "INK_SAC:4". */
static const char *item_with_old_data(struct lw_arena *arena, const char *name, unsigned data)
{
    for (const struct lw_mc_legacy *row = lw_mc_legacy; row < lw_mc_legacy + lw_mc_legacy_count;
         row++)
        if (row->items != NULL && strstr(row->items, name) != NULL &&
            (is_variant(arena, row, LW_MC_ITEM, 0, name) ||
             is_variant(arena, row, LW_MC_ITEM, data, name)))
            return variant(arena, row, LW_MC_ITEM, data);
    return NULL;
}

static struct lw_mc_name known(const char *name)
{
    return (struct lw_mc_name){name != NULL ? LW_MC_KNOWN : LW_MC_NO_VARIANT, name};
}

static struct lw_mc_name unknown(const struct spelling *spelling)
{
    unsigned id = 0;
    if (spelling->data != 0 || read_number(spelling->name, &id))
        return known(NULL);
    return (struct lw_mc_name){spelling->is_foreign ? LW_MC_FOREIGN : LW_MC_UNKNOWN,
                               spelling->name};
}

/* X, X:0 and minecraft:x are one thing, so today's meaning of a name comes before its old one. */
static struct lw_mc_name read_material(struct lw_arena *arena, enum lw_mc_kind kind,
                                       const struct spelling *spelling)
{
    const char *today = find_today(tables[kind], spelling->name);
    bool is_plain = spelling->data == 0 && !spelling->says_legacy;
    if (today != NULL && is_plain)
        return known(today);
    const char *renamed = find_renamed(tables[kind], spelling->name);
    /* As a block, GRASS is the ground, which is what servers before 1.13 report. */
    if (renamed != NULL && is_plain && kind != LW_MC_BLOCK)
        return known(renamed);
    const struct lw_mc_legacy *legacy = find_legacy(kind, spelling->name);
    if (legacy != NULL)
        return known(variant(arena, legacy, kind, spelling->data));
    if (today == NULL)
        today = renamed;
    if (today == NULL)
        return unknown(spelling);
    if (spelling->data == 0)
        return known(today);
    return known(kind == LW_MC_BLOCK ? NULL : item_with_old_data(arena, today, spelling->data));
}

/* The game wrote CaveSpider before it wrote cave_spider. */
static bool equal_but_for_underscores(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (*a != *b || *a == '\0')
            return *a == *b;
    }
}

static const char *find_entity(const char *name)
{
    for (size_t i = 0; i < lw_mc_entities.count; i++)
        if (equal_but_for_underscores(lw_mc_entities.names[i], name))
            return lw_mc_entities.names[i];
    for (size_t i = 0; i < lw_mc_entities.renamed_count; i++)
        if (equal_but_for_underscores(lw_mc_entities.renamed[i].old_name, name))
            return lw_mc_entities.renamed[i].name;
    return NULL;
}

struct lw_mc_name lw_mc_name_read(struct lw_arena *arena, enum lw_mc_kind kind, const char *text)
{
    struct spelling spelling = {0};
    if (!read_spelling(arena, kind, text, &spelling))
        return (struct lw_mc_name){.fit = LW_MC_MALFORMED};
    if (spelling.is_foreign)
        return unknown(&spelling);
    if (kind == LW_MC_BLOCK || kind == LW_MC_ITEM)
        return read_material(arena, kind, &spelling);
    if (kind == LW_MC_MATERIAL) {
        struct lw_mc_name item = read_material(arena, LW_MC_ITEM, &spelling);
        return item.fit == LW_MC_KNOWN ? item : read_material(arena, LW_MC_BLOCK, &spelling);
    }
    const char *name = find_today(tables[kind], spelling.name);
    if (name == NULL)
        name = kind == LW_MC_ENTITY ? find_entity(spelling.name)
                                    : find_renamed(tables[kind], spelling.name);
    return name != NULL && spelling.data == 0 ? known(name) : unknown(&spelling);
}

static void offer_names(struct lw_suggestion *near, enum lw_mc_kind kind)
{
    const struct lw_mc_table *table = tables[kind];
    for (size_t i = 0; i < table->count; i++)
        lw_suggest_offer(near, table->names[i]);
    for (size_t i = 0; i < table->renamed_count; i++)
        lw_suggest_offer(near, table->renamed[i].old_name);
    for (size_t i = 0; (kind == LW_MC_BLOCK || kind == LW_MC_ITEM) && i < lw_mc_legacy_count; i++)
        if (variants_of(&lw_mc_legacy[i], kind) != NULL)
            lw_suggest_offer(near, lw_mc_legacy[i].bukkit_name);
}

struct lw_suggestion lw_mc_nearest(enum lw_mc_kind kind, const char *name)
{
    struct lw_suggestion near = {.unknown = name};
    offer_names(&near, kind == LW_MC_MATERIAL ? LW_MC_ITEM : kind);
    if (kind == LW_MC_MATERIAL)
        offer_names(&near, LW_MC_BLOCK);
    return near;
}

static void add_legacy_pairs(struct lw_arena *arena, const struct lw_mc_legacy *row,
                             const char *name, struct lw_texts *names)
{
    if (row->blocks == NULL || strstr(row->blocks, name) == NULL)
        return;
    if (!lw_text_equal(row->blocks, name)) {
        for (unsigned data = 0; data < LW_MC_DATA_VALUES; data++)
            if (is_variant(arena, row, LW_MC_BLOCK, data, name))
                LW_APPEND(arena, names->items, names->count,
                          lw_text_format(arena, "%s:%u", row->bukkit_name, data));
    } else if (find(&lw_mc_blocks, row->bukkit_name) == NULL) {
        /* One that is also a name of today's, as PUMPKIN is, would be read as that block. */
        LW_APPEND(arena, names->items, names->count, LW_BORROW(row->bukkit_name));
    }
}

struct lw_texts lw_mc_old_names(struct lw_arena *arena, enum lw_mc_kind kind, const char *name)
{
    struct lw_texts names = {0};
    for (size_t i = 0; i < tables[kind]->renamed_count; i++) {
        const struct lw_mc_renamed *renamed = &tables[kind]->renamed[i];
        if (lw_text_equal(renamed->name, name) &&
            (kind != LW_MC_BLOCK || find_legacy(kind, renamed->old_name) == NULL))
            LW_APPEND(arena, names.items, names.count, LW_BORROW(renamed->old_name));
    }
    for (size_t i = 0; kind == LW_MC_BLOCK && i < lw_mc_legacy_count; i++)
        add_legacy_pairs(arena, &lw_mc_legacy[i], name, &names);
    return names;
}

uint32_t lw_mc_stack_size(const char *item)
{
    const char *const *found = find(&lw_mc_items, item);
    return found != NULL ? lw_mc_stack_sizes[found - lw_mc_items.names] : 0;
}
