/* Protobuf messages in an arena, and the members of their oneofs by type. */
#pragma once

#include <stdbool.h>

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

/* LW_DESCRIPTOR(Item) describes the message Item. Its header is "proto/<file>.h". */
#define LW_DESCRIPTOR(Type) (&LW_DESCRIPTOR_##Type)
#define LW_NEW(arena, Type) ((Type *)lw_message_new((arena), LW_DESCRIPTOR(Type)))
#define LW_UNPACK(arena, Type, bytes) \
    ((Type *)lw_message_unpack((arena), LW_DESCRIPTOR(Type), (bytes)))

/* protobuf-c declares strings without const, but never writes through them. */
#define LW_BORROW(text) ((char *)(text))

__attribute__((returns_nonnull)) void *lw_message_new(struct lw_arena *arena,
                                                      const ProtobufCMessageDescriptor *type);

/* NULL if the bytes do not decode. The message borrows nothing from them. */
void *lw_message_unpack(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                        struct lw_bytes bytes);
struct lw_bytes lw_message_pack(struct lw_arena *arena, const void *message);
size_t lw_message_size(const void *message);

/* A deep copy. */
__attribute__((returns_nonnull)) void *lw_message_clone(struct lw_arena *arena,
                                                        const void *message);

/*
 * An envelope is a message with one oneof of messages, its bodies, in which no type appears twice.
 * The oneof's field LW_NESTED_BODIES_FIELD, if there is one, is an envelope of further bodies.
 * These functions look inside it, so a caller need not know which of the two holds a body.
 */
enum {
    LW_NESTED_BODIES_FIELD = 999
};

/* Returns the field for bodies of that type, or NULL. The outer envelope's field comes first. */
const ProtobufCFieldDescriptor *lw_message_body_field(const ProtobufCMessageDescriptor *envelope,
                                                      const ProtobufCMessageDescriptor *type);

/* Returns the body that is set, or NULL. Its type is its `descriptor`. */
ProtobufCMessage *lw_message_body(const void *envelope);

/* Returns a new envelope that borrows the body. The envelope must have a field for its type. */
__attribute__((returns_nonnull)) void *
lw_message_wrap(struct lw_arena *arena, const ProtobufCMessageDescriptor *type, const void *body);

/* Sets a body that is not nested. The envelope borrows it. */
void lw_message_set_body(void *envelope, const void *body);

/* The member that is set if it is a Type, else NULL. */
#define LW_BODY(envelope, Type) ((Type *)lw_message_body_of_type((envelope), LW_DESCRIPTOR(Type)))
void *lw_message_body_of_type(const void *envelope, const ProtobufCMessageDescriptor *type);

static inline struct lw_bytes lw_message_bytes(ProtobufCBinaryData field)
{
    return (struct lw_bytes){field.data, field.len};
}

/* Returns a Protobuf bytes field that points at the same memory. */
static inline ProtobufCBinaryData lw_message_field(struct lw_bytes bytes)
{
    return (ProtobufCBinaryData){.len = bytes.size, .data = (uint8_t *)bytes.data};
}
