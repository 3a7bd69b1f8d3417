/* An audit event in plain words. */
#pragma once

#include "audit/event.h"

/* Gives a player's name for a UUID, or NULL. */
struct sentence_names {
    const char *(*find)(void *context, const char *player);
    void *context;
};

/*
 * A few short sentences about the event's subject: "Opened the crate vote and won iron. Spent 1
 * vote key, leaving 2. 8 x IRON_INGOT went to the mailbox." `names` may be NULL.
 */
const char *sentence_of(struct lw_arena *arena, const AuditEvent *event,
                        const struct sentence_names *names);

/* "1,250 coins", "1 vote key", "2.5 fragments" */
const char *sentence_amount(struct lw_arena *arena, const Movement *movement, lw_sum amount);
