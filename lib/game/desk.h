/* What the desk and the mailbox, which keeps its tokens and approvals, agree on. */
#pragma once

#include <stdbool.h>

#include "proto/desk.h"

#define LW_DESK_SUBJECT "desk"
#define LW_ORDER_ID_SUBJECT_PREFIX "id-of-"

enum {
    LW_DESK_SESSION_MS = 12 * 60 * 60 * 1000
};

/* Bits, so that a set of roles is a number. */
enum lw_role {
    LW_SHOP = 1 << 0,
    LW_SUPPORT = 1 << 1,
    LW_ANALYST = 1 << 2,
    LW_ADMIN = 1 << 3,
};

/* In the order of the bits. */
extern const char *const lw_role_names[4];

/* Returns 0 if no role has this name. */
unsigned lw_role_named(const char *name);

/* Whether both are for the same order of the same shop. */
bool lw_claims_match(const OrderIdClaim *a, const OrderIdClaim *b);

/* "pending", "approved" and so on. */
const char *lw_action_state_name(ActionState state);
