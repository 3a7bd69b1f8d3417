/*
 * A background thread for work that must not block the main loop. It reloads the config, on SIGHUP
 * and for `lootworks reload`, and refreshes the status record ("card") that `lootworks status`
 * shows.
 */
#pragma once

#include "base/dice.h"
#include "process/follower.h"
#include "process/health.h"

struct lw_steward;

/* The steward borrows all of these. */
struct lw_steward_options {
    const struct lw_settings *settings;
    const char *worker;
    const char *http;
    const struct lw_dice_key *dice_key;
    struct lw_health *health;
    struct lw_reloader *reloader;
    struct lw_follower *follower;
};

__attribute__((returns_nonnull)) struct lw_steward *
lw_steward_start(const struct lw_steward_options *options);

/* How many commands the loop has decided in all. */
void lw_steward_count(struct lw_steward *steward, uint64_t commands);

/* Stops the thread, and deletes the status record. NULL is allowed. */
void lw_steward_stop(struct lw_steward *steward);
