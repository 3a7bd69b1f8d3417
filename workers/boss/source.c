/* A boss file's keys as `extends` makes them: maps merge, and all else replaces. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "workers/boss/reading.h"

static const char *const not_inherited[] = {
    "isEnabled", "spawnLocation", "spawnLocations", "leashRadius", "powers", "eliteScript", NULL,
};

static bool is_among(const char *key, const char *const *keys)
{
    while (*keys != NULL && !lw_text_equal_any_case(key, *keys))
        keys++;
    return *keys != NULL;
}

const struct lw_yaml *boss_source_get(const struct boss_source *source, const char *key)
{
    const struct lw_yaml *node = lw_yaml_get(source->document->root, key);
    if (node != NULL || source->parent == NULL || is_among(key, not_inherited))
        return node;
    return boss_source_get(source->parent, key);
}

const struct lw_yaml *boss_field(const struct boss_reader *reader, const char *key)
{
    return lw_yaml_lenient(boss_source_get(reader->source, key));
}

void boss_reader_fail(const struct boss_reader *reader, struct lw_place place, const char *format,
                      ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->file->fault = lw_text_vformat(reader->arena, format, arguments);
    va_end(arguments);
    lw_report_error(reader->report, place, "%s", reader->file->fault);
}

/* Plain decimals only. Anything that might be an id with leading zeros stays text. */
static json_t *json_of_number(const char *text)
{
    const char *digits = text + (*text == '-');
    if (*digits < '0' || *digits > '9' || digits[strspn(digits, "0123456789.eE+-")] != '\0' ||
        (digits[0] == '0' && digits[1] != '\0' && digits[1] != '.'))
        return NULL;
    char *end;
    errno = 0;
    long long whole = strtoll(text, &end, 10);
    if (*end == '\0')
        return errno == 0 ? json_integer(whole) : NULL;
    double real = strtod(text, &end);
    return *end == '\0' && isfinite(real) ? json_real(real) : NULL;
}

static json_t *json_of_scalar(const struct lw_yaml *node)
{
    if (node->quoted)
        return lw_json_string(node->text);
    if (lw_text_equal_any_case(node->text, "true"))
        return json_true();
    if (lw_text_equal_any_case(node->text, "false"))
        return json_false();
    json_t *number = json_of_number(node->text);
    return number != NULL ? number : lw_json_string(node->text);
}

static json_t *json_of(const struct lw_yaml *node)
{
    if (node->kind == LW_YAML_NULL)
        return json_null();
    if (node->kind == LW_YAML_SCALAR)
        return json_of_scalar(node);
    json_t *json = node->kind == LW_YAML_MAP ? json_object() : json_array();
    LW_YAML_EACH (item, node) {
        if (node->kind == LW_YAML_MAP)
            json_object_set_new(json, item->key, json_of(item));
        else
            json_array_append_new(json, json_of(item));
    }
    return json;
}

const char *boss_yaml_json(struct lw_arena *arena, const struct lw_yaml *node)
{
    return lw_json_dump_and_free(arena, json_of(node));
}

static void merge(json_t *merged, const struct boss_source *source, bool is_ancestor,
                  const char *const *left_out)
{
    if (source->parent != NULL)
        merge(merged, source->parent, true, left_out);
    json_t *own = json_object();
    LW_YAML_EACH (entry, source->document->root) {
        if (entry->kind != LW_YAML_NULL && !is_among(entry->key, left_out) &&
            !(is_ancestor && is_among(entry->key, not_inherited)))
            json_object_set_new(own, entry->key, json_of(entry));
    }
    json_object_update_recursive(merged, own);
    json_decref(own);
}

const char *boss_source_json(struct lw_arena *arena, const struct boss_source *source,
                             const char *const *left_out)
{
    json_t *merged = json_object();
    merge(merged, source, false, left_out);
    return lw_json_dump_and_free(arena, merged);
}
