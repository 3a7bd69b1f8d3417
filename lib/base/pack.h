/* Packs a small message in one pass, where protobuf-c takes one to size it and one to write it. */
#pragma once

#include <stdbool.h>

#include <protobuf-c/protobuf-c.h>

#include "base/arena.h"

enum {
    LW_PACK_SMALL_BYTES = 8192
};

/*
 * Gives the very bytes that protobuf-c would, as a view of the buffer. False leaves the message to
 * protobuf-c: it does not fit, or has unknown fields, or has a rare kind of field, such as a float.
 */
bool lw_pack_small(const ProtobufCMessage *message, uint8_t buffer[static LW_PACK_SMALL_BYTES],
                   struct lw_bytes *packed);
