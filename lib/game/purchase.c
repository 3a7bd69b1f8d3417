/* What a price buys. */
#include "game/purchase.h"

enum {
    GOODS_MAX = 64
};

lw_verdict lw_deliver_purchase(struct lw_decision *decision, Good *const *goods, size_t count)
{
    if (count > GOODS_MAX)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "A purchase has at most %d goods.",
                         GOODS_MAX);
    for (size_t i = 0; i < count; i++) {
        const char *fault = lw_good_fault(goods[i]);
        if (fault != NULL)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "%s", fault);
        lw_deliver(decision, goods[i]);
    }
    return REFUSAL_NONE;
}
