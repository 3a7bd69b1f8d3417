/* From JSON to a message. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include <sodium.h>

#include "base/json.h"
#include "base/json_fields.h"
#include "base/suggest.h"
#include "base/text.h"

enum {
    EXCERPT_MAX_BYTES = 60
};

/* The path of the field at fault is built on the way out, so success pays nothing for it. */
struct decoder {
    struct lw_arena *arena;
    const char *path;
    const char *cause;
    int depth;
};

static bool fail(struct decoder *decoder, const char *cause)
{
    decoder->cause = cause;
    return false;
}

static const char *excerpt(struct decoder *decoder, const json_t *json)
{
    return lw_text_clip(decoder->arena, lw_json_dump(decoder->arena, json), EXCERPT_MAX_BYTES);
}

static bool must_be(struct decoder *decoder, const char *wanted, const json_t *json)
{
    return fail(decoder, lw_text_format(decoder->arena, "must be %s, not %s.", wanted,
                                        excerpt(decoder, json)));
}

/* False unless it is a number, or a string that holds one. */
static bool read_real(const json_t *json, double *value)
{
    const char *text = json_string_value(json);
    if (text == NULL) {
        *value = json_number_value(json);
        return json_is_number(json);
    }
    char *end;
    *value = strtod(text, &end);
    if (lw_text_equal(text, "NaN") || lw_text_equal(text + (*text == '-'), "Infinity"))
        return true;
    return end != text && *end == '\0' && text[strspn(text, "0123456789.eE+-")] == '\0' &&
           isfinite(*value);
}

/* Sign and magnitude, which cover every integer type. 1e3 and 5.0 are whole numbers too. */
static bool read_integer(const json_t *json, bool *negative, uint64_t *magnitude)
{
    if (json_is_integer(json)) {
        json_int_t value = json_integer_value(json);
        *negative = value < 0;
        *magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
        return true;
    }
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    const char *digits = text + (*text == '-');
    if (lw_text_is_made_of(digits, "0123456789")) {
        errno = 0;
        *magnitude = strtoull(digits, NULL, 10);
        *negative = digits != text && *magnitude != 0;
        return errno == 0;
    }
    /* From 2^53 on, a double no longer tells which integer was written. */
    double value;
    if (!read_real(json, &value) || !(fabs(value) < 0x1p53) || value != floor(value))
        return false;
    *negative = value < 0;
    *magnitude = (uint64_t)fabs(value);
    return true;
}

static bool to_integer(struct decoder *decoder, const json_t *json, uint64_t max, void *out)
{
    bool is_signed = max == INT32_MAX || max == INT64_MAX;
    bool negative = false;
    uint64_t magnitude = 0;
    if (!read_integer(json, &negative, &magnitude) || (negative && !is_signed) ||
        magnitude - negative > max)
        return must_be(decoder,
                       lw_text_format(decoder->arena, "a whole number from %jd to %ju",
                                      is_signed ? -(intmax_t)max - 1 : 0, (uintmax_t)max),
                       json);
    uint64_t bits = negative ? 0 - magnitude : magnitude;
    if (max > UINT32_MAX)
        *(uint64_t *)out = bits;
    else
        *(uint32_t *)out = (uint32_t)bits;
    return true;
}

static bool to_real(struct decoder *decoder, const json_t *json, bool single, void *out)
{
    /* The shortest digits of the largest float are above it, and round back down. */
    static const double FLOAT_OVERFLOW = 0x1.ffffffp127;
    double value;
    if (!read_real(json, &value) || (single && isfinite(value) && fabs(value) >= FLOAT_OVERFLOW))
        return must_be(decoder, "a number", json);
    if (single)
        *(float *)out = (float)value;
    else
        *(double *)out = value;
    return true;
}

static bool to_bool(struct decoder *decoder, const json_t *json, protobuf_c_boolean *out)
{
    const char *text = json_is_string(json) ? json_string_value(json) : "";
    *out = json_is_true(json) || lw_text_equal(text, "true");
    return *out || json_is_false(json) || lw_text_equal(text, "false") ||
           must_be(decoder, "true or false", json);
}

static bool to_enum(struct decoder *decoder, const json_t *json,
                    const ProtobufCEnumDescriptor *type, int *out)
{
    const char *name = json_is_string(json) ? json_string_value(json) : "";
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value_by_name(type, name);
    if (value != NULL)
        *out = value->value;
    if (value != NULL || to_integer(decoder, json, INT32_MAX, out))
        return true;

    /* The usual slip is to leave out the prefix that every value has. */
    struct lw_suggestion near = {.unknown = name};
    const char *suffix = lw_text_format(decoder->arena, "_%s", lw_text_upper(decoder->arena, name));
    for (unsigned i = 0; i < type->n_values; i++) {
        lw_suggest_offer(&near, type->values[i].name);
        if (near.best == NULL && lw_text_ends_with(type->values[i].name, suffix))
            near.best = type->values[i].name;
    }
    return fail(decoder,
                lw_text_format(decoder->arena, "must be a value of %s, not %s%s", type->short_name,
                               excerpt(decoder, json), lw_suggest_ending(decoder->arena, &near)));
}

static bool to_string(struct decoder *decoder, const json_t *json, char **out)
{
    if (!json_is_string(json))
        return must_be(decoder, "a string", json);
    if (strlen(json_string_value(json)) != json_string_length(json))
        return fail(decoder, "must not hold a zero character.");
    *out = lw_text_copy(decoder->arena, json_string_value(json));
    return true;
}

static bool to_bytes(struct decoder *decoder, const json_t *json, ProtobufCBinaryData *out)
{
    const char *text = json_string_value(json);
    size_t size = json_string_length(json);
    while (size > 0 && text[size - 1] == '=')
        size--;
    out->data = lw_arena_alloc(decoder->arena, size, 1);
    if (text != NULL && sodium_base642bin(out->data, size, text, size, NULL, &out->len, NULL,
                                          strpbrk(text, "-_") != NULL
                                              ? sodium_base64_VARIANT_URLSAFE_NO_PADDING
                                              : sodium_base64_VARIANT_ORIGINAL_NO_PADDING) == 0)
        return true;
    return must_be(decoder, "base64", json);
}

static void *to_message(struct decoder *decoder, const ProtobufCMessageDescriptor *type,
                        const json_t *json);

static bool to_value(struct decoder *decoder, const ProtobufCFieldDescriptor *field,
                     const json_t *json, void *out)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        return to_integer(decoder, json, UINT32_MAX, out);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        return to_integer(decoder, json, INT64_MAX, out);
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return to_integer(decoder, json, UINT64_MAX, out);
    case PROTOBUF_C_TYPE_FLOAT:
    case PROTOBUF_C_TYPE_DOUBLE:
        return to_real(decoder, json, field->type == PROTOBUF_C_TYPE_FLOAT, out);
    case PROTOBUF_C_TYPE_BOOL:
        return to_bool(decoder, json, out);
    case PROTOBUF_C_TYPE_ENUM:
        return to_enum(decoder, json, field->descriptor, out);
    case PROTOBUF_C_TYPE_STRING:
        return to_string(decoder, json, out);
    case PROTOBUF_C_TYPE_BYTES:
        return to_bytes(decoder, json, out);
    case PROTOBUF_C_TYPE_MESSAGE:
        *(void **)out = to_message(decoder, field->descriptor, json);
        return *(void **)out != NULL;
    default:
        return to_integer(decoder, json, INT32_MAX, out);
    }
}

static bool to_list(struct decoder *decoder, const ProtobufCFieldDescriptor *field,
                    const json_t *json, char *message)
{
    if (!json_is_array(json))
        return must_be(decoder, "a list", json);
    size_t count = json_array_size(json);
    size_t size = lw_json_value_size(field);
    char *items = lw_arena_alloc(decoder->arena, count, size);
    *(void **)(message + field->offset) = items;
    *(size_t *)(message + field->quantifier_offset) = count;
    for (size_t i = 0; i < count; i++) {
        if (!to_value(decoder, field, json_array_get(json, i), items + i * size)) {
            decoder->path = lw_text_format(decoder->arena, "[%zu]%s", i, decoder->path);
            return false;
        }
    }
    return true;
}

static bool to_field(struct decoder *decoder, const ProtobufCFieldDescriptor *field,
                     const json_t *json, char *message)
{
    if (json_is_null(json))
        return true;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return to_list(decoder, field, json, message);
    if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0) {
        uint32_t *chosen = (uint32_t *)(message + field->quantifier_offset);
        const ProtobufCFieldDescriptor *rival = protobuf_c_message_descriptor_get_field(
            ((ProtobufCMessage *)message)->descriptor, *chosen);
        if (rival != NULL)
            return fail(decoder, lw_text_format(decoder->arena, "cannot be set together with '%s'.",
                                                rival->name));
        *chosen = field->id;
    }
    return to_value(decoder, field, json, message + field->offset);
}

static const ProtobufCFieldDescriptor *find_field(struct decoder *decoder,
                                                  const ProtobufCMessageDescriptor *type,
                                                  const json_t *object, const char *key)
{
    char name[LW_JSON_NAME_MAX_BYTES];
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field_by_name(type, key);
    if (field != NULL)
        return field;
    for (field = type->fields; field < type->fields + type->n_fields; field++) {
        if (field->name[0] != key[0] || !lw_text_equal(lw_json_name(name, field->name), key))
            continue;
        if (json_object_get(object, field->name) == NULL)
            return field;
        fail(decoder, lw_text_format(decoder->arena, "is also set as '%s'.", field->name));
        return NULL;
    }
    struct lw_suggestion near = {.unknown = key};
    for (unsigned i = 0; i < type->n_fields; i++) {
        lw_suggest_offer(&near,
                         lw_text_copy(decoder->arena, lw_json_name(name, type->fields[i].name)));
        lw_suggest_offer(&near, type->fields[i].name);
    }
    fail(decoder, lw_text_format(decoder->arena, "is not a field of %s%s", type->short_name,
                                 lw_suggest_ending(decoder->arena, &near)));
    return NULL;
}

static void *to_message(struct decoder *decoder, const ProtobufCMessageDescriptor *type,
                        const json_t *json)
{
    if (!json_is_object(json)) {
        must_be(decoder, "an object", json);
        return NULL;
    }
    if (++decoder->depth > LW_JSON_DEPTH_MAX) {
        fail(decoder, "is nested too deeply.");
        return NULL;
    }
    void *message = lw_message_new(decoder->arena, type);
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)json, key, value) {
        const ProtobufCFieldDescriptor *field = find_field(decoder, type, json, key);
        if (field == NULL || !to_field(decoder, field, value, message)) {
            const char *shown = lw_text_has_control(key) ? "?" : key;
            decoder->path = lw_text_format(decoder->arena, ".%s%s",
                                           lw_text_clip(decoder->arena, shown, EXCERPT_MAX_BYTES),
                                           decoder->path);
            return NULL;
        }
    }
    decoder->depth--;
    return message;
}

void *lw_json_to_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                         const json_t *json, const char **error)
{
    struct decoder decoder = {.arena = arena, .path = ""};
    void *message = to_message(&decoder, type, json);
    if (message == NULL && decoder.path[0] == '\0')
        *error = lw_text_format(arena, "The JSON of a %s %s", type->short_name, decoder.cause);
    else if (message == NULL)
        *error = lw_text_format(arena, "'%s' %s", decoder.path + 1, decoder.cause);
    return message;
}

void *lw_json_parse(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                    struct lw_bytes text, const char **error)
{
    /* PowerShell and Notepad start a file with a byte order mark. */
    if (text.size >= 3 && memcmp(text.data, "\xEF\xBB\xBF", 3) == 0)
        text = (struct lw_bytes){text.data + 3, text.size - 3};
    json_error_t failure;
    json_t *json = json_loadb(text.size > 0 ? (const char *)text.data : "", text.size,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_ANY | JSON_ALLOW_NUL, &failure);
    if (json == NULL) {
        bool overflow = json_error_code(&failure) == json_error_numeric_overflow;
        bool showable =
            lw_text_is_utf8(lw_text_bytes(failure.text)) && !lw_text_has_control(failure.text);
        *error = lw_text_format(arena, "This is not valid JSON: %s at column %d.%s",
                                showable ? failure.text : "a bad character", failure.column,
                                overflow ? " Write a large integer as a string." : "");
        return NULL;
    }
    void *message = lw_json_to_message(arena, type, json, error);
    json_decref(json);
    return message;
}
