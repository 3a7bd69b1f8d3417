/* What the mailbox owes: a player's deliveries, those that wait, and grants that wait for a name.
 */
#pragma once

#include "audit/log.h"
#include "operations/ask.h"
#include "operations/mailbox/recorded.h"

/* At most `limit` of a player's deliveries, oldest first, from after that one. NULL on failure. */
const MailboxPage *lw_deliveries_list(struct lw_call *call, const char *uuid, const char *after,
                                      size_t limit);

/* A filter that is left zero passes all. */
struct lw_pending_filter {
    const char *player; /* A UUID or a name. */
    const char *realm;
    int64_t until_ms; /* Deposited no later than this. */
};

/* The deliveries that no server holds, oldest first. NULL on failure. */
const PendingPage *lw_pending_list(struct lw_call *call, struct lw_pending_filter filter);

struct lw_move_request {
    struct lw_pending_filter which;
    const char *delivery_id; /* Optional. Only this one. */
    const char *to_realm;    /* "" is wherever the player is. */
};

/* Sends pending deliveries to another realm. `moved` gets their ids, even after a refusal. */
bool lw_pending_move(struct lw_call *call, struct lw_move_request request, struct lw_names *moved);

/* The grants that wait for a name's first join, oldest first. NULL on failure. */
const WaitingGrantPage *lw_waiting_grants_list(struct lw_call *call);

struct lw_reissue_request {
    const char *id;         /* A delivery's, a request's or an item's serial. */
    const char *player;     /* Optional. Searches only this player's records. */
    uint32_t position;      /* Optional. Only this one of the record's items, from 1. */
    struct audit_query log; /* Optional. By default the cluster's whole log. */
};

struct lw_reissued {
    struct recorded record;
    struct lw_request answer; /* Its result is a Deposited, except in a dry run. */
};

/* Restores a recorded item once, to the call's realm or else the record's. Needs a reason. */
bool lw_reissue(struct lw_call *call, struct lw_reissue_request request,
                struct lw_reissued *reissued);
