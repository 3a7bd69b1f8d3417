/* From a draft to the tree that loaders read: aliases expanded, merges and duplicates settled. */
#include "files/encoding.h"
#include "files/yaml_internal.h"

#define NO_BREAK_SPACE "\xC2\xA0"

struct builder {
    struct lw_arena *scratch;
    struct lw_report *report;
    const char *file;
    bool failed;
};

struct entry {
    const struct lw_yaml_draft *key;
    const struct lw_yaml_draft *value;
    bool merged;
};

static const char *const spaces[] = {
    " ", "\t", "\n", "\r", NO_BREAK_SPACE, "\xE2\x80\x8B", "\xE2\x80\xAF", "\xEF\xBB\xBF",
};

/* The size of the space at one end of the text, or 0. */
static size_t space_at(const char *text, size_t size, bool at_end)
{
    if (size == 0 || (signed char)text[at_end ? size - 1 : 0] > ' ')
        return 0;
    for (size_t i = 0; i < LW_COUNT(spaces); i++) {
        size_t width = strlen(spaces[i]);
        if (width <= size && memcmp(at_end ? text + size - width : text, spaces[i], width) == 0)
            return width;
    }
    return 0;
}

const char *lw_yaml_trim(struct lw_arena *arena, const char *text)
{
    size_t size = strlen(text);
    for (size_t width; (width = space_at(text, size, false)) != 0; size -= width)
        text += width;
    for (size_t width; (width = space_at(text, size, true)) != 0;)
        size -= width;
    return text[size] == '\0' ? text : lw_arena_copy(arena, text, size);
}

static struct lw_yaml *new_node(struct lw_report *report, enum lw_yaml_kind kind, size_t capacity)
{
    struct whole {
        struct lw_yaml node;
        struct lw_yaml_state state;
        const struct lw_yaml *items[];
    } *whole = lw_arena_alloc(report->arena, 1,
                              sizeof *whole + (capacity + 1) * sizeof(const struct lw_yaml *));
    struct lw_yaml *node = &whole->node;
    *node = (struct lw_yaml){
        .kind = kind, .key = "", .text = "", .items = whole->items, .state = &whole->state};
    node->state->report = report;
    return node;
}

struct lw_yaml *lw_yaml_new(const struct lw_yaml *parent, enum lw_yaml_kind kind, size_t capacity)
{
    struct lw_yaml *node = new_node(parent->state->report, kind, capacity);
    node->parent = parent;
    node->place = parent->place;
    return node;
}

static void refuse(struct builder *builder, int line, const char *message)
{
    lw_report_error(builder->report, (struct lw_place){builder->file, line}, "%s", message);
    builder->failed = true;
}

/* A map's own key beats a merged one, its last beats its first, and the first merge wins. */
static void add_entry(struct builder *builder, struct lw_map *entries, struct entry entry)
{
    struct lw_place place = {builder->file, entry.key->line};
    if (entry.key->kind == LW_YAML_LIST || entry.key->kind == LW_YAML_MAP) {
        lw_report_warn(builder->report, place,
                       "This entry is ignored, because its key is not text. Put text that starts "
                       "with '[' or '{' in quotes.");
        return;
    }
    if (!entry.key->quoted && lw_text_starts_with(entry.key->text, NO_BREAK_SPACE))
        refuse(builder, place.line,
               "This line is indented with no-break spaces. Use ordinary ones.");

    const char *key = lw_yaml_trim(builder->scratch, entry.key->text);
    struct entry *kept = lw_map_get(entries, key);
    if (kept == NULL) {
        kept = LW_ALLOC(builder->scratch, struct entry, 1);
        lw_map_put(builder->scratch, entries, key, kept);
    } else if (entry.merged) {
        return;
    } else if (!kept->merged) {
        lw_report_warn(builder->report, place, "'%s' is also set on line %d. The last one wins.",
                       lw_text_clip(builder->scratch, key, 60), kept->key->line);
    }
    *kept = entry;
}

static struct lw_map settle(struct builder *builder, const struct lw_yaml_draft *map);

static void merge(struct builder *builder, struct lw_map *entries, int line,
                  const struct lw_yaml_draft *source)
{
    if (source->kind == LW_YAML_LIST) {
        for (size_t i = 0; i < source->count; i++)
            merge(builder, entries, line, source->items[i]);
        return;
    }
    if (source->kind != LW_YAML_MAP) {
        refuse(builder, line, "'<<' merges sections, such as '<<: *base', and this is not one.");
        return;
    }
    struct lw_map merged = settle(builder, source);
    for (size_t i = 0; i < merged.count; i++) {
        const struct entry *entry = merged.entries[i].value;
        add_entry(builder, entries, (struct entry){entry->key, entry->value, true});
    }
}

static struct lw_map settle(struct builder *builder, const struct lw_yaml_draft *map)
{
    struct lw_map entries = {0};
    for (size_t i = 0; i + 1 < map->count; i += 2) {
        const struct lw_yaml_draft *key = map->items[i];
        if (!key->quoted && lw_text_equal(key->text, "<<"))
            merge(builder, &entries, key->line, map->items[i + 1]);
        else
            add_entry(builder, &entries, (struct entry){key, map->items[i + 1], false});
    }
    return entries;
}

/* A word processor's quotes are text to YAML. */
static bool has_curly_quotes(const char *text)
{
    return (lw_text_starts_with(text, "\u201C") && lw_text_ends_with(text, "\u201D")) ||
           (lw_text_starts_with(text, "\u2018") && lw_text_ends_with(text, "\u2019"));
}

static struct lw_yaml *build(struct builder *builder, const struct lw_yaml_draft *draft,
                             const struct lw_yaml *parent, int line)
{
    struct lw_map entries = {0};
    if (draft->kind == LW_YAML_MAP)
        entries = settle(builder, draft);
    size_t count = draft->kind == LW_YAML_MAP ? entries.count : draft->count;
    struct lw_yaml *node = new_node(builder->report, draft->kind, count);
    node->place = (struct lw_place){builder->file, line};
    node->parent = parent;
    node->count = count;
    node->text =
        draft->kind == LW_YAML_SCALAR ? lw_text_copy(builder->report->arena, draft->text) : "";
    node->quoted = draft->quoted;
    node->state->anchors = draft->aliased && line <= draft->line;
    if (!node->quoted && has_curly_quotes(node->text))
        lw_yaml_warn(node, "These curly quotes are read as part of the text. Use straight ones.");

    for (size_t i = 0; i < count && draft->kind == LW_YAML_LIST; i++)
        node->items[i] = build(builder, draft->items[i], node, draft->items[i]->line);
    for (size_t i = 0; i < entries.count; i++) {
        const struct entry *entry = entries.entries[i].value;
        struct lw_yaml *child = build(builder, entry->value, node, entry->key->line);
        child->key = lw_text_copy(builder->report->arena, entries.entries[i].key);
        node->items[i] = child;
    }
    return node;
}

static const struct lw_yaml *build_root(struct builder *builder, const struct lw_yaml_draft *draft)
{
    if (draft->kind == LW_YAML_SCALAR || draft->kind == LW_YAML_LIST) {
        const char *fault = lw_yaml_pasted_fault(draft->text);
        refuse(
            builder, draft->line,
            fault != NULL
                ? fault
                : "A config file holds 'key: value' lines, with a space after each colon, and this "
                  "one starts with a list or plain text.");
        return NULL;
    }
    struct lw_yaml *root = build(builder, draft, NULL, 1);
    root->kind = LW_YAML_MAP;
    return builder->failed ? NULL : root;
}

const struct lw_yaml *lw_yaml_parse(struct lw_report *report, const char *file,
                                    struct lw_bytes bytes)
{
    struct lw_arena scratch = {0};
    struct builder builder = {&scratch, report, lw_text_copy(report->arena, file), false};
    const char *text = lw_encoding_decode(&scratch, report, file, bytes);
    const struct lw_yaml_draft *draft =
        text != NULL ? lw_yaml_draft(&scratch, report, file, text) : NULL;
    const struct lw_yaml *root = draft != NULL ? build_root(&builder, draft) : NULL;
    lw_arena_deinit(&scratch);
    return root;
}
