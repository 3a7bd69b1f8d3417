/* Walks a message's fields and its bytes side by side, since packers write them in order. */
#include "base/unpack.h"

#include <string.h>

#include "base/message.h"
#include "base/varint.h"

enum {
    DEPTH_MAX = 16,
    TAG_MAX_BYTES = 2,
    LENGTH_MAX_BYTES = 4,
};

/* Each function takes the start of what is left to read, and returns the new one, or NULL. */

static inline const uint8_t *take_number(const uint8_t *at, const uint8_t *end, ProtobufCType type,
                                         void *member)
{
    uint64_t value = 0;
    at = lw_varint_read(at, end, type == PROTOBUF_C_TYPE_BOOL ? 1 : LW_VARINT_MAX_BYTES, &value);
    if (type == PROTOBUF_C_TYPE_INT64 || type == PROTOBUF_C_TYPE_UINT64)
        *(uint64_t *)member = value;
    else if (type == PROTOBUF_C_TYPE_BOOL)
        *(protobuf_c_boolean *)member = value != 0;
    else if (type == PROTOBUF_C_TYPE_UINT32 || type == PROTOBUF_C_TYPE_INT32 ||
             type == PROTOBUF_C_TYPE_ENUM)
        *(uint32_t *)member = (uint32_t)value;
    else
        return NULL;
    return at;
}

static inline const uint8_t *take_double(const uint8_t *at, const uint8_t *end, void *member)
{
    uint64_t bits = 0;
    if ((size_t)(end - at) < sizeof bits)
        return NULL;
    for (size_t i = 0; i < sizeof bits; i++)
        bits |= (uint64_t)at[i] << (8 * i);
    memcpy(member, &bits, sizeof bits);
    return at + sizeof bits;
}

static void *take_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                          const uint8_t *at, const uint8_t *end, unsigned depth);

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it.
static inline const uint8_t *take_value(struct lw_arena *arena,
                                        const ProtobufCFieldDescriptor *field, uint64_t wire_type,
                                        const uint8_t *at, const uint8_t *end, void *member,
                                        unsigned depth)
{
    if (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT)
        return take_number(at, end, field->type, member);
    if (wire_type == PROTOBUF_C_WIRE_TYPE_64BIT && field->type == PROTOBUF_C_TYPE_DOUBLE)
        return take_double(at, end, member);
    uint64_t size;
    if (wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED ||
        (at = lw_varint_read(at, end, LENGTH_MAX_BYTES, &size)) == NULL ||
        size > (size_t)(end - at))
        return NULL;
    if (field->type == PROTOBUF_C_TYPE_STRING)
        *(char **)member = lw_arena_copy(arena, at, size);
    else if (field->type == PROTOBUF_C_TYPE_BYTES)
        *(ProtobufCBinaryData *)member =
            (ProtobufCBinaryData){size, size > 0 ? lw_arena_copy(arena, at, size) : NULL};
    else if (field->type != PROTOBUF_C_TYPE_MESSAGE ||
             (*(void **)member =
                  take_message(arena, field->descriptor, at, at + size, depth + 1)) == NULL)
        return NULL;
    return at + size;
}

/* Where the field's next value goes, or NULL. */
static inline void *place_for(struct lw_arena *arena, char *message,
                              const ProtobufCFieldDescriptor *field)
{
    void *member = message + field->offset;
    void *quantifier = message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        if (field->type != PROTOBUF_C_TYPE_STRING && field->type != PROTOBUF_C_TYPE_MESSAGE)
            return NULL;
        void ***items = member;
        LW_APPEND(arena, *items, *(size_t *)quantifier, NULL);
        return &(*items)[*(size_t *)quantifier - 1];
    }
    if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) == 0)
        return field->label == PROTOBUF_C_LABEL_NONE ? member : NULL;
    if (*(uint32_t *)quantifier != 0)
        return NULL;
    *(uint32_t *)quantifier = field->id;
    return member;
}

// NOLINTNEXTLINE(misc-no-recursion): DEPTH_MAX bounds it.
static void *take_message(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                          const uint8_t *at, const uint8_t *end, unsigned depth)
{
    if (depth > DEPTH_MAX)
        return NULL;
    char *message = lw_message_new(arena, type);
    if (type->n_fields == 0) /* Its list of fields is NULL. */
        return at == end ? message : NULL;
    const ProtobufCFieldDescriptor *field = type->fields;
    const ProtobufCFieldDescriptor *last = field + type->n_fields;
    while (at < end) {
        uint64_t tag;
        if ((at = lw_varint_read(at, end, TAG_MAX_BYTES, &tag)) == NULL)
            return NULL;
        while (field < last && field->id != tag >> 3)
            field++;
        void *member = field < last ? place_for(arena, message, field) : NULL;
        if (member == NULL ||
            (at = take_value(arena, field, tag & 7, at, end, member, depth)) == NULL)
            return NULL;
        field += field->label != PROTOBUF_C_LABEL_REPEATED;
    }
    return message;
}

void *lw_unpack_plain(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                      struct lw_bytes bytes)
{
    return bytes.size > 0 ? take_message(arena, type, bytes.data, bytes.data + bytes.size, 0)
                          : lw_message_new(arena, type);
}
