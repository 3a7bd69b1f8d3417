/* Unpacks a plain message in one pass, where protobuf-c first lists its fields and then reads them.
 */
#pragma once

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

/*
 * Gives the very message that protobuf-c would. NULL leaves the bytes to protobuf-c, which alone
 * says that they are bad: they have fields that are unknown, out of order or of a rare kind.
 */
void *lw_unpack_plain(struct lw_arena *arena, const ProtobufCMessageDescriptor *type,
                      struct lw_bytes bytes);
