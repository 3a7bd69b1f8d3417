/*
 * Writes a message from the buffer's end to its start, so that a length is known when its prefix is
 * due. Most code wants base/message.h instead.
 */
#pragma once

#include <stdbool.h>
#include <string.h>

#include <protobuf-c/protobuf-c.h>

enum {
    /* A tag, with a number or a length. Each step first makes sure of this much room. */
    PREFIX_MAX_BYTES = 16
};

/* Not inlined: a copy in each field's code would multiply the build time, for little gain. */
#define LW_SHARED __attribute__((noinline, unused)) static

/* Each function takes the start of what is written so far, and returns the new one, or NULL. */

LW_SHARED uint8_t *put_long_varint(uint8_t *at, uint64_t value)
{
    at -= (70 - __builtin_clzll(value)) / 7;
    uint8_t *byte = at;
    for (; value >= 0x80; value >>= 7)
        *byte++ = (uint8_t)(value | 0x80);
    *byte = (uint8_t)value;
    return at;
}

static inline uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    if (value >= 0x80)
        return put_long_varint(at, value);
    *--at = (uint8_t)value;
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

LW_SHARED uint8_t *put_bytes(const uint8_t *floor, uint8_t *at, uint32_t id, const void *data,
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

typedef uint8_t *lw_packer(const uint8_t *floor, uint8_t *at, const ProtobufCMessage *message);

/* A hash table from descriptor to packer, with linear probing. proto/packers.c fills it. */
enum {
    LW_PACKER_SLOTS = 4096
};

struct lw_packer_slot {
    const ProtobufCMessageDescriptor *type;
    lw_packer *put;
};

__attribute__((visibility("hidden"))) extern struct lw_packer_slot lw_packers[LW_PACKER_SLOTS];
void lw_packers_add(const ProtobufCMessageDescriptor *type, lw_packer *put);

/* Returns the type's slot, or the empty one where it would go. */
static inline struct lw_packer_slot *packer_slot(const ProtobufCMessageDescriptor *type)
{
    /* Descriptors lie close together and are over 64 bytes long, so they seldom collide. */
    size_t i = (uintptr_t)type / 64 % LW_PACKER_SLOTS;
    while (__builtin_expect(lw_packers[i].type != type, 0) && lw_packers[i].type != NULL)
        i = (i + 1) % LW_PACKER_SLOTS;
    return &lw_packers[i];
}

static inline uint8_t *put_message(const uint8_t *floor, uint8_t *at,
                                   const ProtobufCMessage *message)
{
    if (message == NULL || message->n_unknown_fields > 0)
        return NULL;
    lw_packer *put = packer_slot(message->descriptor)->put;
    return put != NULL ? put(floor, at, message) : NULL;
}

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

LW_SHARED uint8_t *put_list(const uint8_t *floor, uint8_t *at,
                            const ProtobufCFieldDescriptor *field, const char *items, size_t count)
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

static inline uint8_t *put_field(const uint8_t *floor, uint8_t *at, const ProtobufCMessage *message,
                                 const ProtobufCFieldDescriptor *field)
{
    const void *member = (const char *)message + field->offset;
    const void *quantifier = (const char *)message + field->quantifier_offset;
    if (field->label == PROTOBUF_C_LABEL_REPEATED) {
        size_t count = *(const size_t *)quantifier;
        return count > 0 ? put_list(floor, at, field, *(const char *const *)member, count) : at;
    }
    if ((field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0) {
        if (*(const uint32_t *)quantifier != field->id)
            return at;
        /* Whether protobuf-c writes an empty string depends on the string's address. */
        if (field->type == PROTOBUF_C_TYPE_STRING && is_zero(field->type, member))
            return NULL;
        return put_value(floor, at, field, member);
    }
    if (field->label != PROTOBUF_C_LABEL_NONE)
        return NULL;
    return is_zero(field->type, member) ? at : put_value(floor, at, field, member);
}

static inline uint8_t *put_fields(const uint8_t *floor, uint8_t *at,
                                  const ProtobufCMessage *message,
                                  const ProtobufCMessageDescriptor *type)
{
#pragma GCC unroll 64
    for (unsigned i = type->n_fields; i > 0; i--)
        if ((at = put_field(floor, at, message, &type->fields[i - 1])) == NULL)
            return NULL;
    return at;
}

/*
 * cmake/generate_proto.cmake puts this in the file that defines the descriptor. There the compiler
 * knows the message's fields, and keeps only the code that they need.
 */
#define LW_DEFINE_PACKER(type)                                                              \
    __attribute__((flatten)) static uint8_t *type##__put(const uint8_t *floor, uint8_t *at, \
                                                         const ProtobufCMessage *message)   \
    {                                                                                       \
        return put_fields(floor, at, message, &type##__descriptor);                         \
    }

#define LW_ADD_PACKER(type) lw_packers_add(&type##__descriptor, type##__put)
