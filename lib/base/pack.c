/* Writes from the buffer's end to its start, so that a length is known when its prefix is due. */
#include "base/pack.h"

#include <string.h>

enum {
    /* A tag, with a number or a length. Each step first makes sure of this much room. */
    PREFIX_MAX_BYTES = 16
};

/* Each function takes the start of what is written so far, and returns the new one, or NULL. */

static inline uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    if (value < 0x80) {
        *--at = (uint8_t)value;
        return at;
    }
    at -= (70 - __builtin_clzll(value)) / 7;
    uint8_t *byte = at;
    for (; value >= 0x80; value >>= 7)
        *byte++ = (uint8_t)(value | 0x80);
    *byte = (uint8_t)value;
    return at;
}

static inline uint8_t *put_fixed64(uint8_t *at, const void *member)
{
    uint64_t bits;
    memcpy(&bits, member, sizeof bits);
    at -= sizeof bits;
    for (size_t i = 0; i < sizeof bits; i++)
        at[i] = (uint8_t)(bits >> (8 * i));
    return at;
}

static inline uint8_t *put_tag(uint8_t *at, uint32_t id, ProtobufCWireType type)
{
    return put_varint(at, (uint64_t)id << 3 | type);
}

static inline uint8_t *put_prefix(const uint8_t *floor, uint8_t *at, uint32_t id, size_t size)
{
    if (at == NULL || at - floor < PREFIX_MAX_BYTES)
        return NULL;
    return put_tag(put_varint(at, size), id, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}

static inline uint8_t *put_bytes(const uint8_t *floor, uint8_t *at, uint32_t id, const void *data,
                                 size_t size)
{
    if (size > (size_t)(at - floor))
        return NULL;
    if (size > 0)
        memcpy(at - size, data, size);
    return put_prefix(floor, at - size, id, size);
}

static inline uint8_t *put_number(const uint8_t *floor, uint8_t *at, ProtobufCType type,
                                  const void *member)
{
    if (at - floor < PREFIX_MAX_BYTES)
        return NULL;
    switch (type) {
    case PROTOBUF_C_TYPE_INT32:
    case PROTOBUF_C_TYPE_ENUM:
        return put_varint(at, (uint64_t)(int64_t) * (const int32_t *)member);
    case PROTOBUF_C_TYPE_UINT32:
        return put_varint(at, *(const uint32_t *)member);
    case PROTOBUF_C_TYPE_BOOL:
        return put_varint(at, *(const protobuf_c_boolean *)member != 0);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
        return put_varint(at, *(const uint64_t *)member);
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return put_fixed64(at, member);
    default:
        return NULL;
    }
}

static inline size_t size_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_FIXED64:
    case PROTOBUF_C_TYPE_SFIXED64:
    case PROTOBUF_C_TYPE_DOUBLE:
        return sizeof(uint64_t);
    default:
        return sizeof(uint32_t);
    }
}

static uint8_t *put_message(const uint8_t *floor, uint8_t *at, const ProtobufCMessage *message);

// NOLINTNEXTLINE(misc-no-recursion): as deep as the message, which is already in memory.
static inline uint8_t *put_value(const uint8_t *floor, uint8_t *at,
                                 const ProtobufCFieldDescriptor *field, const void *member)
{
    if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *text = *(const char *const *)member;
        return text != NULL ? put_bytes(floor, at, field->id, text, strlen(text)) : NULL;
    }
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        uint8_t *start = put_message(floor, at, *(const ProtobufCMessage *const *)member);
        return start != NULL ? put_prefix(floor, start, field->id, (size_t)(at - start)) : NULL;
    }
    if (field->type == PROTOBUF_C_TYPE_BYTES) {
        const ProtobufCBinaryData *bytes = member;
        return put_bytes(floor, at, field->id, bytes->data, bytes->len);
    }
    bool fixed = field->type == PROTOBUF_C_TYPE_DOUBLE || field->type == PROTOBUF_C_TYPE_FIXED64;
    at = put_number(floor, at, field->type, member);
    if (at == NULL)
        return NULL;
    return put_tag(at, field->id, fixed ? PROTOBUF_C_WIRE_TYPE_64BIT : PROTOBUF_C_WIRE_TYPE_VARINT);
}

// NOLINTNEXTLINE(misc-no-recursion)
static uint8_t *put_list(const uint8_t *floor, uint8_t *at, const ProtobufCFieldDescriptor *field,
                         const char *items, size_t count)
{
    bool packed = (field->flags & PROTOBUF_C_FIELD_FLAG_PACKED) != 0;
    const uint8_t *end = at;
    size_t size = size_of(field->type);
    while (count > 0 && at != NULL) {
        const void *item = items + --count * size;
        at = packed ? put_number(floor, at, field->type, item) : put_value(floor, at, field, item);
    }
    return packed && at != NULL ? put_prefix(floor, at, field->id, (size_t)(end - at)) : at;
}

/* What proto3 leaves out. For protobuf-c that includes -0.0. */
static inline bool is_zero(ProtobufCType type, const void *member)
{
    if (type == PROTOBUF_C_TYPE_STRING) {
        const char *text = *(const char *const *)member;
        return text == NULL || text[0] == '\0';
    }
    if (type == PROTOBUF_C_TYPE_MESSAGE)
        return *(const void *const *)member == NULL;
    if (type == PROTOBUF_C_TYPE_BYTES)
        return ((const ProtobufCBinaryData *)member)->len == 0;
    if (type == PROTOBUF_C_TYPE_DOUBLE)
        return *(const double *)member == 0;
    return size_of(type) == sizeof(uint64_t) ? *(const uint64_t *)member == 0
                                             : *(const uint32_t *)member == 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static uint8_t *put_message(const uint8_t *floor, uint8_t *at, const ProtobufCMessage *message)
{
    if (message == NULL || message->n_unknown_fields > 0)
        return NULL;
    const ProtobufCFieldDescriptor *fields = message->descriptor->fields;
    for (unsigned i = message->descriptor->n_fields; i > 0 && at != NULL; i--) {
        const ProtobufCFieldDescriptor *field = &fields[i - 1];
        const void *member = (const char *)message + field->offset;
        const void *quantifier = (const char *)message + field->quantifier_offset;
        if (field->label == PROTOBUF_C_LABEL_REPEATED) {
            if (*(const size_t *)quantifier > 0)
                at = put_list(floor, at, field, *(const char *const *)member,
                              *(const size_t *)quantifier);
        } else if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0) {
            if (*(const uint32_t *)quantifier != field->id)
                continue;
            /* Whether an empty one is written depends on where it points. */
            if (field->type == PROTOBUF_C_TYPE_STRING && is_zero(field->type, member))
                return NULL;
            at = put_value(floor, at, field, member);
        } else if (field->label != PROTOBUF_C_LABEL_NONE) {
            return NULL;
        } else if (!is_zero(field->type, member)) {
            at = put_value(floor, at, field, member);
        }
    }
    return at;
}

bool lw_pack_small(const ProtobufCMessage *message, uint8_t buffer[static LW_PACK_SMALL_BYTES],
                   struct lw_bytes *packed)
{
    uint8_t *end = buffer + LW_PACK_SMALL_BYTES;
    uint8_t *start = put_message(buffer, end, message);
    if (start != NULL)
        *packed = (struct lw_bytes){start, (size_t)(end - start)};
    return start != NULL;
}
