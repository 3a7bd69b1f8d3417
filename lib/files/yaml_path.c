/* Finds nodes by dotted path, and remembers what was asked for, to tell which keys are unknown. */
#include <strings.h>

#include "files/yaml_internal.h"

const struct lw_yaml *const *lw_yaml_first(const struct lw_yaml *node)
{
    static const struct lw_yaml *const none[] = {NULL};
    return node != NULL ? node->items : none;
}

/* Bukkit saves an empty value as '', [] or {}, whatever its type. */
static bool is_empty(const struct lw_yaml *node)
{
    return node->count == 0 && node->text[0] == '\0';
}

static void report_kind(const struct lw_yaml *node, const char *wanted)
{
    const char *fault = lw_yaml_pasted_fault(node->text);
    if (node->kind == LW_YAML_SCALAR)
        lw_yaml_error(node, "%s must be %s, not '%s'.%s%s", lw_yaml_name(node), wanted,
                      lw_yaml_excerpt(node), fault != NULL ? " " : "", fault != NULL ? fault : "");
    else if (node->kind == LW_YAML_LIST)
        lw_yaml_error(node, "%s must be %s, not a list.", lw_yaml_name(node), wanted);
    else
        lw_yaml_error(node,
                      "%s must be %s, not a section. Text that has ': ' or starts with '{' needs "
                      "quotes.",
                      lw_yaml_name(node), wanted);
}

static const struct lw_yaml *entry_named(const struct lw_yaml *map, const char *key, size_t size)
{
    const struct lw_yaml *found = NULL;
    LW_YAML_EACH (entry, map) {
        if (strncasecmp(entry->key, key, size) != 0 || entry->key[size] != '\0')
            continue;
        if (strncmp(entry->key, key, size) == 0) {
            entry->state->read = true;
            return entry;
        }
        found = entry;
    }
    if (found != NULL) {
        found->state->read = true;
        lw_yaml_warn(found, "'%s' is read as '%.*s'. Other programs need that letter case.",
                     found->key, (int)size, key);
    }
    return found;
}

/* To Bukkit, "stats.level: 3" is a section "stats" that holds "level". */
static const struct lw_yaml *section_of_dotted_keys(const struct lw_yaml *map, const char *key,
                                                    size_t size)
{
    struct lw_yaml *section = NULL;
    LW_YAML_EACH (entry, map) {
        if (strncmp(entry->key, key, size) != 0 || entry->key[size] != '.')
            continue;
        if (section == NULL) {
            section = lw_yaml_new(map, LW_YAML_MAP, map->count);
            section->key = lw_arena_copy(lw_yaml_arena(map), key, size);
            section->place = entry->place;
        }
        struct lw_yaml *inner = LW_ALLOC(lw_yaml_arena(map), struct lw_yaml, 1);
        entry->state->in_dotted_section = true;
        *inner = *entry;
        inner->key += size + 1;
        inner->parent = section;
        section->items[section->count++] = inner;
    }
    return section;
}

/* One step down, which uses up the start of *path: all of it, if a key is spelt with its dots. */
static const struct lw_yaml *step(const struct lw_yaml *map, const char **path)
{
    size_t size = strlen(*path);
    const struct lw_yaml *found = entry_named(map, *path, size);
    if (found == NULL && strchr(*path, '.') != NULL) {
        size = strcspn(*path, ".");
        found = entry_named(map, *path, size);
    }
    if (found == NULL)
        found = section_of_dotted_keys(map, *path, size);
    if (found == NULL) {
        struct lw_arena *arena = lw_yaml_arena(map);
        const char *key = lw_arena_copy(arena, *path, size);
        LW_APPEND(arena, map->state->missed, map->state->missed_count, key);
    }
    *path += size + ((*path)[size] == '.');
    return found;
}

/* The last node on the way. *arrived says whether it is the one at the path. */
static const struct lw_yaml *descend(const struct lw_yaml *node, const char *path, bool *arrived)
{
    *arrived = false;
    while (node != NULL && path != NULL && *path != '\0') {
        const struct lw_yaml *next = node->kind == LW_YAML_MAP ? step(node, &path) : NULL;
        if (next == NULL)
            return node;
        node = next;
    }
    *arrived = node != NULL;
    return node;
}

const struct lw_yaml *lw_yaml_at(const struct lw_yaml *node, const char *path)
{
    bool arrived;
    return descend(node, path, &arrived);
}

const struct lw_yaml *lw_yaml_get(const struct lw_yaml *node, const char *path)
{
    bool arrived;
    node = descend(node, path, &arrived);
    return arrived && node->kind != LW_YAML_NULL ? node : NULL;
}

/* As lw_yaml_get, but reports a value that stands where the path needs a section. */
static const struct lw_yaml *get_strictly(const struct lw_yaml *node, const char *path)
{
    bool arrived;
    node = descend(node, path, &arrived);
    if (!arrived && node != NULL && node->kind != LW_YAML_MAP && !is_empty(node))
        report_kind(node, "a section with keys under it");
    return arrived && node->kind != LW_YAML_NULL ? node : NULL;
}

const struct lw_yaml *lw_yaml_require(const struct lw_yaml *node, const char *path)
{
    const struct lw_yaml *found = get_strictly(node, path);
    if (found != NULL || node == NULL)
        return found;
    bool arrived;
    const struct lw_yaml *nearest = descend(node, path, &arrived);
    if (arrived)
        lw_yaml_error(nearest, "%s has no value.", lw_yaml_name(nearest));
    else if (nearest->kind == LW_YAML_MAP || is_empty(nearest))
        lw_yaml_error(nearest, "'%s' is missing.", path);
    return NULL;
}

static const struct lw_yaml *of_kind(const struct lw_yaml *node, enum lw_yaml_kind kind,
                                     const char *wanted)
{
    if (node == NULL || node->kind == kind)
        return node;
    if (!is_empty(node))
        report_kind(node, wanted);
    return NULL;
}

const struct lw_yaml *lw_yaml_scalar(const struct lw_yaml *node, const char *path,
                                     const char *wanted)
{
    return of_kind(get_strictly(node, path), LW_YAML_SCALAR, wanted);
}

const struct lw_yaml *lw_yaml_map(const struct lw_yaml *node, const char *path)
{
    return of_kind(get_strictly(node, path), LW_YAML_MAP, "a section with keys under it");
}

/* Stands in for the node, with other contents, so that findings count against the node. */
static struct lw_yaml *stand_in(const struct lw_yaml *node, enum lw_yaml_kind kind, size_t capacity)
{
    struct lw_yaml *view = lw_yaml_new(node, kind, capacity);
    view->key = node->key;
    view->parent = node->parent;
    view->state = node->state;
    return view;
}

const struct lw_yaml *lw_yaml_list(const struct lw_yaml *node, const char *path)
{
    node = get_strictly(node, path);
    if (node != NULL && node->kind == LW_YAML_SCALAR && !is_empty(node)) {
        if (!node->quoted && node->text[0] == '-' && strstr(node->text, " -") != NULL)
            lw_yaml_warn(node, "%s is read as one entry. In a list, put a space after each '-'.",
                         lw_yaml_name(node));
        struct lw_yaml *list = stand_in(node, LW_YAML_LIST, 1);
        list->items[list->count++] = node;
        return list;
    }
    node = of_kind(node, LW_YAML_LIST, "a list");
    if (node == NULL)
        return NULL;
    struct lw_yaml *list = stand_in(node, LW_YAML_LIST, node->count);
    LW_YAML_EACH (item, node) {
        if (item->kind != LW_YAML_NULL)
            list->items[list->count++] = item;
    }
    return list;
}

const struct lw_yaml *lw_yaml_part(const struct lw_yaml *node, const char *text)
{
    struct lw_yaml *part = lw_yaml_new(node, LW_YAML_SCALAR, 0);
    part->text = lw_text_copy(lw_yaml_arena(node), text);
    part->quoted = true;
    return part;
}
