/* Finds in the audit log the items that an operator wants to restore. */
#pragma once

#include "audit/log.h"
#include "operations/call.h"
#include "proto/mailbox.h"

/* In the call's arena. */
struct recorded {
    const char *player;
    const char *realm;
    int64_t at_ms;
    Reissue *reissue; /* Its record and its items, of which there is at least one. */
};

/* The id is a delivery's, a request's or an item's serial. */
bool recorded_find(struct lw_call *call, struct audit_query query, const char *id,
                   struct recorded *found);
