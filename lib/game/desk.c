/* The names of roles, and of the states of a staff action. */
#include "game/desk.h"

#include "base/text.h"

const char *const lw_role_names[4] = {"shop", "support", "analyst", "admin"};

unsigned lw_role_named(const char *name)
{
    for (size_t i = 0; i < LW_COUNT(lw_role_names); i++)
        if (lw_text_equal(lw_role_names[i], name))
            return 1U << i;
    return 0;
}

const char *lw_action_state_name(ActionState state)
{
    static const char *const names[] = {"unknown", "pending",  "approved",
                                        "done",    "rejected", "failed"};
    return names[(size_t)state < LW_COUNT(names) ? state : 0];
}

bool lw_claims_match(const OrderIdClaim *a, const OrderIdClaim *b)
{
    bool same_content = a->content_hash != 0 && a->content_hash == b->content_hash;
    return a->shop_id_hash == b->shop_id_hash && (same_content || lw_text_equal(a->shop, b->shop));
}
