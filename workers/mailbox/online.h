/* The rules of online.proto. */
#pragma once

#include "workers/mailbox/rules.h"

#define ONLINE_INDEX "online" /* Every claim, all with one score. */
#define GIFT_ROW "gift"

enum {
    GIFT_MAX_BYTES = 2048, /* Small, since one decision sends a thousand copies. */
    LISTED_MAX = 250,      /* Each row from another partition costs a read from Redis. */
};

lw_rule give_to_online_decide, get_online_gift_decide, release_server_decide, list_online_decide;
lw_rule visit_online_decide, count_online_gift_decide, end_server_claim_decide;
