/* Reads "[namespace:]name[:data]", where the name may be today's, a legacy one or a block's id. */
#include "workers/fragments/names.h"

#include <stdlib.h>

#include "workers/fragments/table.h"

enum {
    DECIMAL = 10,
    NUMBER_MAX_DIGITS = 5,
};

struct spelling {
    const char *name;
    unsigned data;
    bool has_namespace;
    bool says_legacy; /* Bukkit's own prefix, as in LEGACY_STONE. */
};

static bool read_number(const char *text, unsigned *number)
{
    size_t digits = strspn(text, "0123456789");
    if (digits == 0 || digits > NUMBER_MAX_DIGITS || text[digits] != '\0')
        return false;
    *number = (unsigned)strtoul(text, NULL, DECIMAL);
    return true;
}

static char *read_word(struct lw_arena *arena, const char *text)
{
    char *word = lw_text_upper(arena, lw_text_trim(arena, text));
    for (char *at = word; *at != '\0'; at++)
        if (*at == ' ' || *at == '-')
            *at = '_';
    size_t length = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./");
    return length > 0 && word[length] == '\0' ? word : NULL;
}

static bool read_spelling(struct lw_arena *arena, const char *text, struct spelling *spelling)
{
    if (strlen(text) > SOURCE_NAME_MAX_BYTES)
        return false;
    size_t count = 0;
    char **parts = lw_text_split(arena, text, ':', &count);
    if (count > 1 && read_number(lw_text_trim(arena, parts[count - 1]), &spelling->data))
        count--;
    if (count == 0 || count > 2)
        return false;

    const char *space = count == 2 ? read_word(arena, parts[0]) : "MINECRAFT";
    const char *name = read_word(arena, parts[count - 1]);
    if (space == NULL || name == NULL)
        return false;
    spelling->has_namespace = count == 2;
    spelling->says_legacy = lw_text_starts_with(name, "LEGACY_");
    if (!lw_text_equal(space, "MINECRAFT"))
        spelling->name = lw_text_format(arena, "%s:%s", space, name);
    else
        spelling->name = spelling->says_legacy ? name + strlen("LEGACY_") : name;
    return true;
}

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

static const char *modern_block(const char *name)
{
    const char *const *found =
        (const char *const *)bsearch(name, (const void *)modern_blocks, modern_block_count,
                                     sizeof(*modern_blocks), compare_names);
    if (found != NULL)
        return *found;
    for (size_t i = 0; i < renamed_block_count; i++)
        if (lw_text_equal(renamed_blocks[i].old_name, name))
            return renamed_blocks[i].name;
    return NULL;
}

/* Bukkit's name wins where the game gave the same one to another block, as with SNOW. */
static const struct legacy_block *legacy_block(const char *name)
{
    unsigned id = 0;
    bool is_id = read_number(name, &id);
    const struct legacy_block *by_vanilla_name = NULL;
    for (size_t i = 0; i < legacy_block_count; i++) {
        const struct legacy_block *block = &legacy_blocks[i];
        if (is_id ? block->id == id : lw_text_equal(block->bukkit_name, name))
            return block;
        if (block->vanilla_name != NULL && lw_text_equal(block->vanilla_name, name))
            by_vanilla_name = block;
    }
    return by_vanilla_name;
}

static const char *variant_of(const struct legacy_block *block, unsigned data)
{
    if (data >= LEGACY_DATA_VALUES)
        return NULL;
    for (size_t i = 1; i < LEGACY_DATA_VALUES; i++)
        if (block->blocks[i] != NULL)
            return block->blocks[data];
    return block->blocks[0];
}

static struct source_name known(const char *name)
{
    return (struct source_name){.fit = name != NULL ? NAME_KNOWN : NAME_NO_VARIANT, .name = name};
}

/* X, X:0 and minecraft:x are one block, so today's meaning of a name comes before its old one. */
static struct source_name read_block(const struct spelling *spelling)
{
    const char *modern = modern_block(spelling->name);
    if (modern != NULL && spelling->data == 0 && !spelling->says_legacy)
        return known(modern);
    const struct legacy_block *legacy = legacy_block(spelling->name);
    if (legacy != NULL)
        return known(variant_of(legacy, spelling->data));
    if (modern != NULL)
        return known(spelling->data == 0 ? modern : NULL);
    unsigned id = 0;
    if (spelling->data != 0 || read_number(spelling->name, &id))
        return known(NULL);
    return (struct source_name){.fit = NAME_UNKNOWN, .name = spelling->name};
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

static struct source_name read_entity(const struct spelling *spelling)
{
    unsigned id = 0;
    if (spelling->data != 0 || read_number(spelling->name, &id))
        return known(NULL);
    for (size_t i = 0; i < modern_entity_count; i++)
        if (equal_but_for_underscores(modern_entities[i], spelling->name))
            return known(modern_entities[i]);
    for (size_t i = 0; i < renamed_entity_count; i++)
        if (equal_but_for_underscores(renamed_entities[i].old_name, spelling->name))
            return known(renamed_entities[i].name);
    return (struct source_name){.fit = NAME_UNKNOWN, .name = spelling->name};
}

struct source_name source_name_read(struct lw_arena *arena, enum source_kind kind, const char *text)
{
    struct spelling spelling = {0};
    if (!read_spelling(arena, text, &spelling))
        return (struct source_name){.fit = NAME_MALFORMED};
    struct source_name name = kind == SOURCE_BLOCK ? read_block(&spelling) : read_entity(&spelling);
    name.has_namespace = spelling.has_namespace;
    return name;
}

struct lw_suggestion source_name_nearest(enum source_kind kind, const char *name)
{
    struct lw_suggestion near = {.unknown = name};
    if (kind == SOURCE_BLOCK) {
        for (size_t i = 0; i < modern_block_count; i++)
            lw_suggest_offer(&near, modern_blocks[i]);
        for (size_t i = 0; i < legacy_block_count; i++)
            lw_suggest_offer(&near, legacy_blocks[i].bukkit_name);
    } else {
        for (size_t i = 0; i < modern_entity_count; i++)
            lw_suggest_offer(&near, modern_entities[i]);
        for (size_t i = 0; i < renamed_entity_count; i++)
            lw_suggest_offer(&near, renamed_entities[i].old_name);
    }
    return near;
}

static void add_legacy_pairs(struct lw_arena *arena, const struct legacy_block *block,
                             const char *name, struct lw_texts *names)
{
    struct lw_texts pairs = {0};
    for (unsigned data = 0; data < LEGACY_DATA_VALUES; data++) {
        const char *variant = variant_of(block, data);
        if (variant != NULL && lw_text_equal(variant, name))
            LW_APPEND(arena, pairs.items, pairs.count,
                      lw_text_format(arena, "%s:%u", block->bukkit_name, data));
    }
    if (pairs.count < LEGACY_DATA_VALUES) {
        for (size_t i = 0; i < pairs.count; i++)
            LW_APPEND(arena, names->items, names->count, pairs.items[i]);
    } else if (modern_block(block->bukkit_name) == NULL) {
        /* One that is also a name of today's, as PUMPKIN is, would be read as that block. */
        LW_APPEND(arena, names->items, names->count, LW_BORROW(block->bukkit_name));
    }
}

struct lw_texts source_legacy_names(struct lw_arena *arena, enum source_kind kind, const char *name)
{
    struct lw_texts names = {0};
    const struct renamed *renamed = kind == SOURCE_BLOCK ? renamed_blocks : renamed_entities;
    size_t count = kind == SOURCE_BLOCK ? renamed_block_count : renamed_entity_count;
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(renamed[i].name, name))
            LW_APPEND(arena, names.items, names.count, LW_BORROW(renamed[i].old_name));
    for (size_t i = 0; kind == SOURCE_BLOCK && i < legacy_block_count; i++)
        add_legacy_pairs(arena, &legacy_blocks[i], name, &names);
    return names;
}
