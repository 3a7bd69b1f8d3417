/*
 * Release 0.1.0 kept a grant's receipt for 14 days, and passed grants on without their order's id.
 * Only the audit log still knows of those orders.
 */
#pragma once

#include "audit/log.h"
#include "operations/call.h"

/* Gives each such order in the log a lasting receipt at its player. A repeat changes nothing. */
bool lw_orders_remember(struct lw_call *call, struct audit_query log, uint64_t *receipts);
