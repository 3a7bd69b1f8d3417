/* Packs a small message in one pass, where protobuf-c takes one to size it and one to write it. */
#pragma once

#include <stdbool.h>

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

enum {
    LW_PACK_SMALL_BYTES = 8192
};

/*
 * Produces exactly the bytes that protobuf-c would, as a view of the buffer. Returns false if the
 * caller must fall back on protobuf-c: the message does not fit, has unknown fields, or has a rare
 * kind of field, such as a float.
 */
bool lw_pack_small(const ProtobufCMessage *message, uint8_t buffer[static LW_PACK_SMALL_BYTES],
                   struct lw_bytes *packed);
