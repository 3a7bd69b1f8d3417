/* Runs the packer that the build made for the message's type. */
#include "base/pack.h"

#include "base/packer.h"

bool lw_pack_small(const ProtobufCMessage *message, uint8_t buffer[static LW_PACK_SMALL_BYTES],
                   struct lw_bytes *packed)
{
    uint8_t *end = buffer + LW_PACK_SMALL_BYTES;
    uint8_t *start = put_message(buffer, end, message);
    if (start != NULL)
        *packed = (struct lw_bytes){start, (size_t)(end - start)};
    return start != NULL;
}
