/* From a message to JSON. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sodium.h>

#include "base/json.h"
#include "base/json_fields.h"

static json_t *from_real(double value)
{
    if (isnan(value))
        return json_string("NaN");
    if (isinf(value))
        return json_string(value > 0 ? "Infinity" : "-Infinity");
    return json_real(value);
}

static json_t *from_bytes(const ProtobufCBinaryData *bytes)
{
    size_t size = sodium_base64_encoded_len(bytes->len, sodium_base64_VARIANT_ORIGINAL);
    char *text = lw_calloc(size, 1);
    if (bytes->len > 0)
        sodium_bin2base64(text, size, bytes->data, bytes->len, sodium_base64_VARIANT_ORIGINAL);
    json_t *json = json_string_nocheck(text);
    free(text);
    return json;
}

/* A value from a newer schema has no name, and stays a number. */
static json_t *from_enum(const ProtobufCEnumDescriptor *type, int number)
{
    const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(type, number);
    return value != NULL ? json_string(value->name) : json_integer(number);
}

static json_t *from_value(const ProtobufCFieldDescriptor *field, const void *value, unsigned flags)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_UINT32:
    case PROTOBUF_C_TYPE_FIXED32:
        return json_integer(*(const uint32_t *)value);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_SFIXED64:
        return json_sprintf("%" PRId64, *(const int64_t *)value);
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return json_sprintf("%" PRIu64, *(const uint64_t *)value);
    case PROTOBUF_C_TYPE_FLOAT:
        return from_real(*(const float *)value);
    case PROTOBUF_C_TYPE_DOUBLE:
        return from_real(*(const double *)value);
    case PROTOBUF_C_TYPE_BOOL:
        return json_boolean(*(const protobuf_c_boolean *)value);
    case PROTOBUF_C_TYPE_ENUM:
        return from_enum(field->descriptor, *(const int *)value);
    case PROTOBUF_C_TYPE_STRING:
        return lw_json_string(*(char *const *)value != NULL ? *(char *const *)value : "");
    case PROTOBUF_C_TYPE_BYTES:
        return from_bytes(value);
    case PROTOBUF_C_TYPE_MESSAGE:
        return *(void *const *)value != NULL ? lw_json_from_message(*(void *const *)value, flags)
                                             : json_object();
    default:
        return json_integer(*(const int32_t *)value);
    }
}

static bool is_default(const ProtobufCFieldDescriptor *field, const void *value)
{
    static const uint8_t zeros[sizeof(uint64_t)];
    if (field->type == PROTOBUF_C_TYPE_STRING)
        return *(char *const *)value == NULL || **(char *const *)value == '\0';
    if (field->type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)value)->len == 0;
    return memcmp(value, zeros, lw_json_value_size(field)) == 0;
}

/* NULL if the field is left out. */
static json_t *from_field(const ProtobufCFieldDescriptor *field, const char *message,
                          unsigned flags)
{
    const void *value = message + field->offset;
    const void *quantifier = message + field->quantifier_offset;
    bool with_defaults = (flags & LW_JSON_DEFAULTS) != 0;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t count = *(const size_t *)quantifier;
        json_t *array = count > 0 || with_defaults ? json_array() : NULL;
        for (size_t i = 0; i < count; i++) {
            const char *item = *(char *const *)value + i * lw_json_value_size(field);
            json_array_append_new(array, from_value(field, item, flags));
        }
        return array;
    }
    bool present = (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0
                       ? *(const uint32_t *)quantifier == field->id
                       : !is_default(field, value) ||
                             (with_defaults && field->type != PROTOBUF_C_TYPE_MESSAGE);
    return present ? from_value(field, value, flags) : NULL;
}

json_t *lw_json_from_message(const void *message, unsigned flags)
{
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)message)->descriptor;
    json_t *object = json_object();
    LW_ASSERT(object != NULL);
    for (unsigned i = 0; i < type->n_fields; i++) {
        char buffer[LW_JSON_NAME_MAX_BYTES];
        const char *name = type->fields[i].name;
        json_t *value = from_field(&type->fields[i], message, flags);
        if (value != NULL)
            json_object_set_new_nocheck(
                object, (flags & LW_JSON_PROTO_NAMES) != 0 ? name : lw_json_name(buffer, name),
                value);
    }
    return object;
}

char *lw_json_format(struct lw_arena *arena, const void *message, unsigned flags)
{
    return lw_json_dump_and_free(arena, lw_json_from_message(message, flags));
}
