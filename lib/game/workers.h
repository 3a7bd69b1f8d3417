/*
 * Every worker's tables, for tools. They read these instead of naming workers or ledgers.
 *
 * A program that uses this header links lw_workers, which holds all the workers. A worker never
 * does.
 */
#pragma once

#include "game/contracts.h"

/* In the order of lw_contracts, then NULL. */
extern const struct lw_worker *const lw_workers[LW_CONTRACT_COUNT + 1];

/* Returns NULL if there is no such worker. */
const struct lw_worker *lw_worker_named(const char *name);

/* Returns NULL if no worker has that ledger. Otherwise sets *owner, unless that is NULL. */
const struct lw_ledger *lw_ledger_named(const char *name, const struct lw_worker **owner);

/* A log may come from a later release. A ledger unknown here has the unit 1 and is no currency. */
int64_t lw_ledger_unit(const char *name);
bool lw_ledger_is_currency(const char *name);
