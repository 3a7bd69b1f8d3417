/* The rules of online.proto. */
#pragma once

#include "workers/mailbox/rules.h"

#define ONLINE_INDEX "online" /* Every claim, all with one score. */
#define GIFT_ROW "gift"
#define RECENT_GIFTS_ROW "recent-gifts"

enum {
    GIFT_MAX_BYTES = 2048, /* Small, since one decision sends a thousand copies. */
    LISTED_MAX = 250,      /* Each row from another partition costs a read from Redis. */
};

lw_rule give_to_online_decide, get_online_gift_decide, release_server_decide, list_online_decide;
lw_rule visit_online_decide, count_online_gift_decide, end_server_claim_decide;

/* transit.c: gifts for a player who is between two servers. */

/* At each step of a gift. */
void transit_note_gift(struct lw_decision *decision, const VisitOnline *gift);
lw_rule end_online_gift_decide;
void transit_leave(struct lw_decision *decision, const char *realm);
/* Pays what the player has missed. It must be the first in its decision to send a command. */
void transit_arrive(struct lw_decision *decision);

/* Sends the gift's grant to a player, in that realm. */
void online_send_gift(struct lw_decision *decision, const VisitOnline *gift, const char *player,
                      const char *realm);
