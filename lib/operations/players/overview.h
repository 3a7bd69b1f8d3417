/* What every worker holds for one player, asked for all at once. */
#pragma once

#include "operations/ask.h"
#include "proto/admin.h"
#include "proto/mailbox.h"

struct lw_overview_request {
    const char *player; /* A UUID or a name. */
    /* Workers' own queries, such as GetCoins. Only each `body` is needed. Each gets its answer. */
    struct lw_request *queries;
    size_t query_count;
    bool all_deliveries; /* Otherwise the first 1,000. */
};

/* One realm's answers to the queries that needed a realm. The others have no result here. */
struct lw_overview_realm {
    const char *name;
    struct lw_request *queries;
};

struct lw_overview {
    const char *player;         /* The UUID. NULL if the player was not found. */
    DebtPage debts;             /* Of the workers that answered. */
    const MailboxPage *mailbox; /* NULL if the mailbox did not answer. */
    const CasePage *cases;      /* Likewise. */
    /* If the call has no realm, a query about a separate ledger is answered here, for each. */
    struct lw_overview_realm *realms;
    size_t realm_count;
    struct lw_names problems; /* One for each worker that refused or did not answer. */
};

/* Fails only if the player is not found. A worker that is down hides no other worker's part. */
bool lw_player_overview(struct lw_call *call, struct lw_overview_request request,
                        struct lw_overview *overview);
