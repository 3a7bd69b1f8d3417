/* Unpacks a plain message in one pass, where protobuf-c first lists its fields and then reads them.
 */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

/*
 * Produces exactly the message that protobuf-c would. Returns NULL if the caller must fall back on
 * protobuf-c, because fields are unknown, out of order or of a rare kind. NULL does not mean that
 * the bytes are invalid.
 */
void *lw_unpack_plain(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                      struct lw_bytes bytes);
