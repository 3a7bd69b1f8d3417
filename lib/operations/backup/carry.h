/*
 * Carries over to a restored cluster what the old one did besides moving balances, deliveries and
 * stock. Each function does nothing once it has finished under that id.
 */
#pragma once

#include "operations/backup/aftermath.h"
#include "operations/backup/backup.h"

#define RECONCILE_REASON "restore"

/* Starts seasons, closes cases and erases players. It takes away, so it goes before all else. */
bool carry_removals(struct lw_call *call, const struct aftermath *aftermath, const char *id,
                    struct lw_reconciled *done);

/* Stores the logged rows and boosters, opens cases, and pauses or resumes. */
bool carry_rows(struct lw_call *call, const struct aftermath *aftermath, const char *id,
                struct lw_reconciled *done);
