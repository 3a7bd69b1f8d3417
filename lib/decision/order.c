/* The hash by which orders are remembered. */
#include "decision/order.h"

#include <sodium.h>

uint64_t lw_order_hash(struct lw_bytes bytes)
{
    uint8_t digest[crypto_generichash_BYTES_MIN];
    crypto_generichash(digest, sizeof digest, bytes.data, bytes.size, NULL, 0);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof hash; i++)
        hash = hash << 8 | digest[i];
    return hash;
}
