/* The subject that keeps a crate's network-wide stock. */
#include "game/stock.h"

#include <inttypes.h>

#include "base/text.h"
#include "decision/input.h"
#include "decision/order.h"

const char *lw_stock_subject(struct lw_arena *arena, const char *crate)
{
    const char *plain = lw_text_format(arena, "stock:%s", crate);
    if (lw_subject_is_well_formed(plain))
        return plain;
    return lw_text_format(arena, "stock:%016" PRIx64, lw_order_hash(lw_text_bytes(crate)));
}
