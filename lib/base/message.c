/* Protobuf messages in an arena, and the members of their oneofs by type. */
#include "base/message.h"

#include "base/assert.h"
#include "base/pack.h"
#include "base/unpack.h"

static void *allocate(void *arena, size_t size)
{
    return lw_arena_alloc(arena, size, 1);
}

static void keep(void *arena, void *memory)
{
    (void)arena;
    (void)memory;
}

void *lw_message_new(struct lw_arena *arena, const ProtobufCMessageDescriptor *type)
{
    void *message = lw_arena_take(arena, type->sizeof_message);
    type->message_init(message);
    return message;
}

void *lw_message_unpack(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                        struct lw_bytes bytes)
{
    void *message = lw_unpack_plain(arena, type, bytes);
    if (message != NULL)
        return message;
    ProtobufCAllocator allocator = {.alloc = allocate, .free = keep, .allocator_data = arena};
    return protobuf_c_message_unpack(type, &allocator, bytes.size, bytes.data);
}

struct lw_bytes lw_message_pack(struct lw_arena *arena, const void *message)
{
    uint8_t buffer[LW_PACK_SMALL_BYTES];
    struct lw_bytes small;
    if (lw_pack_small(message, buffer, &small))
        return (struct lw_bytes){lw_arena_copy(arena, small.data, small.size), small.size};
    uint8_t *data = LW_ALLOC(arena, uint8_t, protobuf_c_message_get_packed_size(message));
    return (struct lw_bytes){data, protobuf_c_message_pack(message, data)};
}

size_t lw_message_size(const void *message)
{
    uint8_t buffer[LW_PACK_SMALL_BYTES];
    struct lw_bytes small;
    return lw_pack_small(message, buffer, &small) ? small.size
                                                  : protobuf_c_message_get_packed_size(message);
}

void *lw_message_clone(struct lw_arena *arena, const void *message)
{
    const ProtobufCMessage *base = message;
    void *copy = lw_message_unpack(arena, base->descriptor, lw_message_pack(arena, message));
    LW_ASSERT(copy != NULL);
    return copy;
}

static bool is_body(const ProtobufCFieldDescriptor *field)
{
    return (field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) != 0 &&
           field->type == PROTOBUF_C_TYPE_MESSAGE;
}

static const ProtobufCFieldDescriptor *direct_field(const ProtobufCMessageDescriptor *envelope,
                                                    const ProtobufCMessageDescriptor *type)
{
    for (unsigned i = 0; i < envelope->n_fields; i++)
        if (envelope->fields[i].descriptor == type && is_body(&envelope->fields[i]))
            return &envelope->fields[i];
    return NULL;
}

static const ProtobufCFieldDescriptor *nested_bodies(const ProtobufCMessageDescriptor *envelope)
{
    return protobuf_c_message_descriptor_get_field(envelope, LW_NESTED_BODIES_FIELD);
}

const ProtobufCFieldDescriptor *lw_message_body_field(const ProtobufCMessageDescriptor *envelope,
                                                      const ProtobufCMessageDescriptor *type)
{
    const ProtobufCFieldDescriptor *field = direct_field(envelope, type);
    if (field != NULL)
        return field;
    const ProtobufCFieldDescriptor *nested = nested_bodies(envelope);
    return nested != NULL ? direct_field(nested->descriptor, type) : NULL;
}

static uint32_t *case_of(const void *envelope, const ProtobufCFieldDescriptor *field)
{
    return (uint32_t *)((const char *)envelope + field->quantifier_offset);
}

static ProtobufCMessage **member_of(const void *envelope, const ProtobufCFieldDescriptor *field)
{
    return (ProtobufCMessage **)((const char *)envelope + field->offset);
}

static const ProtobufCFieldDescriptor *chosen_field(const void *envelope)
{
    const ProtobufCMessageDescriptor *type = ((const ProtobufCMessage *)envelope)->descriptor;
    for (unsigned i = 0; i < type->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &type->fields[i];
        if (is_body(field) && *case_of(envelope, field) == field->id)
            return field;
    }
    return NULL;
}

ProtobufCMessage *lw_message_body(const void *envelope)
{
    const ProtobufCFieldDescriptor *field = chosen_field(envelope);
    if (field != NULL && field->id == LW_NESTED_BODIES_FIELD) {
        envelope = *member_of(envelope, field);
        field = chosen_field(envelope);
    }
    return field != NULL ? *member_of(envelope, field) : NULL;
}

static void choose(void *envelope, const ProtobufCFieldDescriptor *field, const void *body)
{
    LW_ASSERT(field != NULL);
    *case_of(envelope, field) = field->id;
    *member_of(envelope, field) = (ProtobufCMessage *)body;
}

void lw_message_set_body(void *envelope, const void *body)
{
    choose(envelope,
           direct_field(((ProtobufCMessage *)envelope)->descriptor,
                        ((const ProtobufCMessage *)body)->descriptor),
           body);
}

void *lw_message_wrap(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                      const void *body)
{
    const ProtobufCFieldDescriptor *field =
        direct_field(type, ((const ProtobufCMessage *)body)->descriptor);
    if (field == NULL) {
        field = nested_bodies(type);
        LW_ASSERT(field != NULL);
        void *nested = lw_message_new(arena, field->descriptor);
        lw_message_set_body(nested, body);
        body = nested;
    }
    void *envelope = lw_message_new(arena, type);
    choose(envelope, field, body);
    return envelope;
}

void *lw_message_body_of_type(const void *envelope, const ProtobufCMessageDescriptor *type)
{
    ProtobufCMessage *body = lw_message_body(envelope);
    return body != NULL && body->descriptor == type ? body : NULL;
}
