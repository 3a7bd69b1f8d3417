/*
 * Checks a command's bytes against its schema before they are unpacked. protobuf-c checks neither
 * UTF-8 nor enums, cuts a string at a NUL, and limits nothing.
 */
#pragma once

#include "base/message.h"

enum {
    LW_LIST_MAX_ENTRIES = 4096,
    LW_STRING_MAX_BYTES = 16 * 1024,
    LW_BYTES_MAX_BYTES = 64 * 1024,
};

/* Each fault is NULL, or a sentence that names the field. */
struct lw_wire_check {
    bool undecodable; /* The envelope's own fields cannot be told apart. */
    const char *header_fault;
    const char *stake_fault;
    const char *body_fault;
    const ProtobufCFieldDescriptor *body_field; /* NULL if there is none that the schema knows. */
    struct lw_bytes seal;                       /* Empty unless the last field is a seal. */
    struct lw_bytes command;                    /* All that comes before the seal. */
};

struct lw_wire_check lw_wire_check(struct lw_arena *arena,
                                   const ProtobufCMessageDescriptor *envelope,
                                   struct lw_bytes bytes);

/* A copy of the command that ends with the seal. */
struct lw_bytes lw_wire_add_seal(struct lw_arena *arena, struct lw_bytes command,
                                 struct lw_bytes seal);
