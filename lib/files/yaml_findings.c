/* Errors and warnings at nodes, and the keys that no getter asked for. */
#include "files/yaml_internal.h"

enum {
    EXCERPT_MAX_BYTES = 60
};

enum strictness {
    REFUSE_ALL,
    WARN_OF_ALL,
    WARN_IF_NEAR,
};

struct lw_arena *lw_yaml_arena(const struct lw_yaml *node)
{
    return node->state->report->arena;
}

const char *lw_yaml_name(const struct lw_yaml *node)
{
    struct lw_arena *arena = lw_yaml_arena(node);
    const struct lw_yaml *named = node;
    while (named != NULL && named->key[0] == '\0')
        named = named->parent;
    if (named == NULL)
        return "This value";
    const char *key = lw_text_clip(arena, named->key, EXCERPT_MAX_BYTES);
    return lw_text_format(arena, "%s'%s'", named == node ? "" : "A value in ", key);
}

const char *lw_yaml_excerpt(const struct lw_yaml *node)
{
    return lw_text_clip(lw_yaml_arena(node), node->text, EXCERPT_MAX_BYTES);
}

const struct lw_yaml *lw_yaml_lenient(const struct lw_yaml *node)
{
    if (node != NULL)
        node->state->lenient = true;
    return node;
}

bool lw_yaml_is_lenient(const struct lw_yaml *node)
{
    while (node != NULL && !node->state->lenient)
        node = node->parent;
    return node != NULL;
}

bool lw_yaml_may_search(const struct lw_yaml *node)
{
    return lw_report_may_search(node->state->report);
}

void lw_yaml_error(const struct lw_yaml *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(lw_yaml_arena(node), format, arguments);
    va_end(arguments);

    if (lw_yaml_is_lenient(node)) {
        lw_report_warn(node->state->report, node->place, "%s", message);
        return;
    }
    lw_report_error(node->state->report, node->place, "%s", message);
    for (; node != NULL; node = node->parent)
        node->state->error_count++;
}

void lw_yaml_warn(const struct lw_yaml *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = lw_text_vformat(lw_yaml_arena(node), format, arguments);
    va_end(arguments);
    lw_report_warn(node->state->report, node->place, "%s", message);
}

void lw_yaml_flag(const struct lw_yaml *node, const char *message)
{
    lw_report_error(node->state->report, node->place, "%s", message);
}

size_t lw_yaml_error_count(const struct lw_yaml *node)
{
    return node != NULL ? node->state->error_count : 0;
}

static bool is_among(const char *key, char **names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (lw_text_equal_any_case(key, names[i]))
            return true;
    }
    return false;
}

static bool has_key(const struct lw_yaml *map, const char *key)
{
    LW_YAML_EACH (entry, map) {
        if (lw_text_equal(entry->key, key))
            return true;
    }
    return false;
}

/* Only keys that the map lacks are offered: beside "powers", "power" is not a slip for it. */
static struct lw_suggestion nearest_key(const struct lw_yaml *map, const char *key, char **others,
                                        size_t other_count)
{
    struct lw_suggestion near = {.unknown = key};
    for (size_t i = 0; i < map->state->missed_count; i++)
        lw_suggest_offer(&near, map->state->missed[i]);
    for (size_t i = 0; i < other_count; i++) {
        struct lw_suggestion before = near;
        lw_suggest_offer(&near, others[i]);
        if (near.best != before.best && has_key(map, others[i]))
            near = before;
    }
    return near;
}

static void judge_keys(const struct lw_yaml *map, const char *others, enum strictness strictness)
{
    if (map == NULL || map->kind != LW_YAML_MAP)
        return;
    struct lw_arena scratch = {0};
    size_t count = 0;
    char **names = lw_text_split(&scratch, others != NULL ? others : "", ' ', &count);
    LW_YAML_EACH (entry, map) {
        if (entry->state->read || entry->state->anchors || is_among(entry->key, names, count))
            continue;
        struct lw_suggestion near = nearest_key(map, entry->key, names, count);
        if (strictness == REFUSE_ALL)
            lw_yaml_error(entry, "%s is not a known key here%s", lw_yaml_name(entry),
                          lw_suggest_ending(&scratch, &near));
        else if (near.best != NULL || strictness == WARN_OF_ALL)
            lw_yaml_warn(entry, "%s is not a known key here, and is ignored%s", lw_yaml_name(entry),
                         lw_suggest_ending(&scratch, &near));
    }
    lw_arena_deinit(&scratch);
}

void lw_yaml_refuse_unknown(const struct lw_yaml *map, const char *others)
{
    judge_keys(map, others, REFUSE_ALL);
}

void lw_yaml_warn_unknown(const struct lw_yaml *map, const char *others)
{
    judge_keys(map, others, WARN_OF_ALL);
}

void lw_yaml_warn_misspelt(const struct lw_yaml *map, const char *others)
{
    judge_keys(map, others, WARN_IF_NEAR);
}
