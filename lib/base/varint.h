/* Reads Protobuf's variable-length integers. base/packer.h writes them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    LW_VARINT_MAX_BYTES = 10
};

/* Returns where the varint ends, or NULL if it runs past `end` or is longer than `max_bytes`. */
static inline const uint8_t *lw_varint_read(const uint8_t *at, const uint8_t *end,
                                            unsigned max_bytes, uint64_t *value)
{
    uint64_t sum = 0;
    for (unsigned shift = 0; shift < 7 * max_bytes && at < end; shift += 7) {
        sum |= (uint64_t)(*at & 0x7f) << shift;
        if (*at++ < 0x80) {
            *value = sum;
            return at;
        }
    }
    return NULL;
}
