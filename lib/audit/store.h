/*
 * A process's access to one cluster's audit log: its connections to Kafka and its local index.
 * Open one and keep it. Any number of threads may use it at once.
 */
#pragma once

#include "settings/settings.h"

struct audit_store;

/* Borrows the settings until it is closed. It connects only when it is first read. */
struct audit_store *audit_store_open(const struct lw_settings *settings);

/*
 * Adds the log's new events to the index. Every query does this first, so calling it is optional.
 * A server calls it about once a second from a thread of its own, so that no query has much to add
 * and erasures reach the disk promptly.
 */
bool audit_store_refresh(struct audit_store *store, struct lw_error *error);

/* Refreshes the index if this user has one here, so that it forgets the players erased so far. */
bool audit_store_apply_erasures(struct audit_store *store, struct lw_error *error);

/* Makes every refresh, running or later, stop early and fail. For a server that shuts down. */
void audit_store_interrupt(struct audit_store *store);

/* Takes NULL. No other thread may still be using the store. */
void audit_store_close(struct audit_store *store);
