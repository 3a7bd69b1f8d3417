/* What each grant gives, as the lines of an order. See decision/order.h. */
#pragma once

#include "base/message.h"
#include "decision/worker.h"

/*
 * The lines depend on the command alone, never on the config, the realm or the reason. Receipts
 * store their hashes, so the way in which a line is written must never change.
 */
struct lw_lines lw_grant_lines(struct lw_arena *arena, const ProtobufCMessage *body);

/* The mailbox's subject for an order. An id may be any text, so the subject holds its hash. */
const char *lw_order_subject(struct lw_arena *arena, const char *order_id);

/* The worker that takes this command. For a booster, that depends on its target. */
const struct lw_contract *lw_grant_contract(const ProtobufCMessage *body);
