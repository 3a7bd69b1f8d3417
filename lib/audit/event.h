/* Questions about one audit event. */
#pragma once

#include "base/checked.h"
#include "base/text.h"
#include "proto/audit.h"

/* The value of the fact of that name, or NULL. */
const char *event_fact(const AuditEvent *event, const char *name);

/* Whether any subject but a player's own can send the player something at that worker. */
bool event_worker_serves_others(const char *worker);

/* It is about the player, or it gives or sends the player something. */
bool event_concerns(const AuditEvent *event, const char *player);

/* "3 x EMERALD", "DIAMOND_SWORD "Ember" (sharpness 5, serial a1 revision 2)", "30 XP points" */
const char *event_good_text(struct lw_arena *arena, const Good *good);

/* "staked", "handed_over", or "unknown". */
const char *event_flow_name(FlowKind kind);
const char *event_step_name(DeliveryStepKind kind);

/* How much of a ledger's amounts makes one: fragments are kept in thousandths. */
int64_t event_ledger_unit(const char *ledger);

/* In whole units, exactly: "1,250", "2.5". */
const char *event_amount_text(struct lw_arena *arena, const char *ledger, lw_sum amount);

/* "coins", "keys/vote" */
const char *event_balance_name(struct lw_arena *arena, const Movement *movement);
