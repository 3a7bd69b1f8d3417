/*
 * A thread that follows the config topic (kafka/config_log.h), and gives the reloader each version
 * that comes into force. If the topic is missing or unreadable, the config in use stays.
 */
#pragma once

#include "process/reload.h"
#include "settings/settings.h"

struct lw_follower;

/* Borrows all three. With `config-source: folder` it starts no thread. */
__attribute__((returns_nonnull)) struct lw_follower *
lw_follower_start(const struct lw_worker *worker, const struct lw_settings *settings,
                  struct lw_reloader *reloader);

/* NULL is allowed. */
void lw_follower_stop(struct lw_follower *follower);

/* Any thread may call the rest. */

/*
 * Returns whether the reloader has had the config that is in force, so that the worker may start.
 * `trouble` says why the topic cannot be followed at present, and is empty if it can.
 */
bool lw_follower_status(struct lw_follower *follower, struct lw_error *trouble);

/* Has the thread look at the topic now, and waits up to `wait_ms` for it to finish. */
void lw_follower_check(struct lw_follower *follower, int wait_ms);

/*
 * The first step of a push: loads the order's version without using it. For the order's `hold_ms`
 * the thread then watches the topic closely, so that all instances switch at nearly the same time.
 */
struct lw_reload_reply lw_follower_prepare(struct lw_follower *follower, struct lw_arena *arena,
                                           const struct lw_reload_order *order);
