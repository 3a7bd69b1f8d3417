/* The fields of a JSON object, with a sentence for each mistake. */
#include "operations/fields.h"

#include "base/clock.h"
#include "base/decimal.h"
#include "base/duration.h"
#include "base/json.h"
#include "base/suggest.h"
#include "base/times.h"

enum {
    SHOWN_MAX_BYTES = 60
};

static bool is_too_deep(json_t *json, int depth_left)
{
    if (!json_is_object(json) && !json_is_array(json))
        return false;
    if (depth_left == 0)
        return true;
    for (size_t i = 0; i < json_array_size(json); i++)
        if (is_too_deep(json_array_get(json, i), depth_left - 1))
            return true;
    for (void *at = json_object_iter(json); at != NULL; at = json_object_iter_next(json, at))
        if (is_too_deep(json_object_iter_value(at), depth_left - 1))
            return true;
    return false;
}

json_t *lw_fields_parse(struct lw_call *call, struct lw_bytes text)
{
    json_error_t error;
    json_t *json = json_loadb(text.size > 0 ? (const char *)text.data : "", text.size,
                              JSON_REJECT_DUPLICATES, &error);
    if (json == NULL)
        lw_fail(call, LW_FAIL_BAD_INPUT, "This is not JSON: %s, at line %d, column %d.", error.text,
                error.line, error.column);
    else if (!json_is_object(json))
        lw_fail(call, LW_FAIL_BAD_INPUT, "This must be a JSON object, not a list.");
    else if (is_too_deep(json, LW_JSON_DEPTH_MAX))
        lw_fail(call, LW_FAIL_BAD_INPUT, "The JSON is nested more than %d deep.",
                LW_JSON_DEPTH_MAX);
    else
        return json;
    json_decref(json);
    return NULL;
}

bool lw_fields_known(struct lw_call *call, const json_t *object, const char *known)
{
    if (!json_is_object(object))
        return lw_fail(call, LW_FAIL_BAD_INPUT, "This must be a JSON object.");
    size_t count;
    char **names = lw_text_split(call->arena, known, ' ', &count);
    for (void *at = json_object_iter((json_t *)object); at != NULL;
         at = json_object_iter_next((json_t *)object, at)) {
        const char *key = json_object_iter_key(at);
        size_t i = 0;
        while (i < count && !lw_text_equal(names[i], key))
            i++;
        if (i == count)
            return lw_fail(call, LW_FAIL_BAD_INPUT, "There is no field '%s' here%s",
                           lw_text_clip(call->arena, key, SHOWN_MAX_BYTES),
                           lw_suggest_among(call->arena, key, (const char *const *)names, count));
    }
    return true;
}

bool lw_field_has(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return value != NULL && !json_is_null(value);
}

bool lw_field_require(struct lw_call *call, const json_t *object, const char *key)
{
    return lw_field_has(object, key) || lw_fail(call, LW_FAIL_BAD_INPUT, "'%s' is missing.", key);
}

/* A string's text, or any other value as JSON. */
static char *as_text(struct lw_arena *arena, const json_t *value)
{
    return json_is_string(value) ? lw_text_copy(arena, json_string_value(value))
                                 : lw_json_dump(arena, value);
}

static bool fail_value(struct lw_call *call, const json_t *object, const char *key,
                       const char *wanted)
{
    const char *given = lw_json_dump(call->arena, json_object_get(object, key));
    return lw_fail(call, LW_FAIL_BAD_INPUT, "'%s' must be %s, not %s.", key, wanted,
                   lw_text_clip(call->arena, given, SHOWN_MAX_BYTES));
}

bool lw_field_text(struct lw_call *call, const json_t *object, const char *key, const char **text)
{
    const json_t *value = json_object_get(object, key);
    if (!lw_field_has(object, key))
        return true;
    if (!json_is_string(value) && !json_is_integer(value))
        return fail_value(call, object, key, "text");
    *text = as_text(call->arena, value);
    return true;
}

bool lw_field_bool(struct lw_call *call, const json_t *object, const char *key, bool *value)
{
    if (!lw_field_has(object, key))
        return true;
    *value = json_is_true(json_object_get(object, key));
    return json_is_boolean(json_object_get(object, key)) ||
           fail_value(call, object, key, "true or false");
}

bool lw_field_amount(struct lw_call *call, const json_t *object, const char *key, int64_t unit,
                     int64_t min, int64_t max, int64_t *amount)
{
    struct lw_arena *arena = call->arena;
    if (!lw_field_has(object, key))
        return true;
    const char *text = as_text(arena, json_object_get(object, key));
    /* In much of the world "1.000" is a thousand, so a whole number in text has no point. */
    bool ambiguous = unit == 1 && json_is_string(json_object_get(object, key)) && strchr(text, '.');
    if (!ambiguous && lw_decimal_parse(text, unit, amount, NULL) == LW_DECIMAL_OK &&
        *amount >= min && *amount <= max)
        return true;
    return fail_value(call, object, key,
                      lw_text_format(arena, "a %s from %s to %s",
                                     unit == 1 ? "whole number" : "number",
                                     lw_decimal_format(arena, min, unit, false),
                                     lw_decimal_format(arena, max, unit, false)));
}

bool lw_field_duration(struct lw_call *call, const json_t *object, const char *key, int64_t *ms)
{
    return !lw_field_has(object, key) ||
           (lw_duration_parse(as_text(call->arena, json_object_get(object, key)), ms) && *ms > 0) ||
           fail_value(call, object, key, "a duration such as " LW_DURATION_FORMS);
}

bool lw_field_time(struct lw_call *call, const json_t *object, const char *key, bool ends,
                   int64_t *ms)
{
    return !lw_field_has(object, key) ||
           times_parse(as_text(call->arena, json_object_get(object, key)), lw_clock_wall_ms(), ends,
                       ms) ||
           fail_value(call, object, key, "a time such as " TIMES_FORMS);
}

json_t *lw_json_amount(int64_t amount, int64_t unit)
{
    return amount % unit == 0 ? json_integer(amount / unit)
                              : json_real((double)amount / (double)unit);
}

json_t *lw_json_time(struct lw_arena *arena, int64_t ms)
{
    return ms != 0 ? json_string(times_iso(arena, ms)) : json_null();
}

json_t *lw_json_text(const char *text)
{
    return text != NULL && text[0] != '\0' ? lw_json_string(text) : json_null();
}

const char *lw_enum_word(struct lw_arena *arena, const ProtobufCEnumDescriptor *type, int value)
{
    const ProtobufCEnumValue *found = protobuf_c_enum_descriptor_get_value(type, value);
    size_t prefix = strlen(type->values[0].name) - strlen("UNSPECIFIED");
    return lw_text_lower(arena, (found != NULL ? found : type->values)->name + prefix);
}

json_t *lw_json_texts(struct lw_names texts)
{
    json_t *json = json_array();
    for (size_t i = 0; i < texts.count; i++)
        json_array_append_new(json, lw_json_string(texts.items[i]));
    return json;
}
