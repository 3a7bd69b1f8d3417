/* Takes back what an order gave, or undoes any change. What is already spent becomes a debt. */
#pragma once

#include "operations/balances/granted.h"

struct lw_revoke_request {
    const char *id;     /* The order's, or the grant's request id. */
    const char *player; /* Optional. Only this player's part. */
    bool all;           /* Every player's part, if the id gave to several. */
    struct audit_query
        log; /* Optional: a period, or an export. By default the cluster's whole log. */
    /* Optional. The order's record, if the caller marks its refund at the mailbox itself. */
    const OrderRecord *refunded;
};

struct lw_revoked_part {
    struct granted_part part;
    /* BalancesChanged for balances, else GrantWithdrawn. NULL if this part failed. */
    const void *result;
    struct lw_failure failure;
};

struct lw_revoked {
    struct lw_revoked_part *parts;
    size_t count;
    bool was_found;         /* The log has the id, even if it left nothing to take back. */
    bool has_other_changes; /* As in struct granted. */
};

/*
 * Needs a reason. A repeat takes nothing more. If one part fails, the others are still taken back,
 * and the call fails as the last such part did.
 */
bool lw_revoke(struct lw_call *call, struct lw_revoke_request request, struct lw_revoked *revoked);

/*
 * The same for any give, take, set or import: each balance moves by the opposite of what the change
 * did. A balance that a season has reset since is left alone. `all` is implied if the change was
 * one action, such as an import or a compensation. A player who was erased since is left out.
 */
bool lw_undo(struct lw_call *call, struct lw_revoke_request request, struct lw_revoked *undone);

/* lw_revoke for an order that still waits for a name. It does not read the log. */
bool lw_revoke_waiting(struct lw_call *call, const char *name, const char *id,
                       struct lw_revoked *revoked);
