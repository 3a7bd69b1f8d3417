/*
 * An independent check of the audit log: feed it events, get violations. It never calls the rules.
 *
 * One worker's events about one subject must come in order; all else may interleave. Memory grows
 * with subjects, stakes of items that have a serial, and what is still open, not with events.
 */
#pragma once

#include "game/known_tables.h"
#include "game/odds_tally.h"
#include "proto/audit.h"
#include "tools/audit/verify/dice_keys.h"

enum {
    LW_VIOLATIONS_LISTED_MAX = 1000
};

struct lw_published_reward {
    const char *rarity;
    double chance; /* For a new player, with no booster. */
    bool rare;
};

struct lw_published_odds {
    struct lw_map rewards; /* Of struct lw_published_reward, by id. */
    bool keeps_rarity_odds;
};

struct lw_verify_options {
    /* Both are borrowed. With neither, rolls are not recomputed. */
    const struct lw_dice_keys *keys;
    const struct lw_published_dice *published;
    struct lw_map published_odds; /* Of struct lw_published_odds, by crate. Borrowed. */
    /* Optional, and borrowed: further tables of odds, from events that are not fed. */
    const struct lw_known_tables *tables;
    bool rolls_only;    /* The events may be any selection, so only their rolls are checked. */
    bool start_expired; /* A subject's first event need not be its number 1. */
    /* No command is in flight between workers, so one that was not applied is lost. */
    bool settled;
    bool clocks_jumped; /* Times say nothing of the order of events in different partitions. */
};

struct lw_violation {
    /* event, sequence, ledger, stock, cost, window, roll, odds, booster, daily, gift, goods,
     * request, command, delivery or duplicate_item */
    const char *kind;
    const char *worker;
    const char *subject;
    uint64_t sequence;
    const char *message;
};

struct lw_verification {
    uint64_t events;
    uint64_t subjects;
    uint64_t movements;
    uint64_t rolls;
    uint64_t rolls_recomputed;
    uint64_t draws_at_published_odds;
    uint64_t boosted;
    uint64_t daily_claims;
    uint64_t gifts;
    uint64_t stakes;
    uint64_t commands_applied;
    uint64_t commands_on_their_way;
    uint64_t deliveries_confirmed;
    uint64_t deliveries_open;

    uint64_t violation_total;
    struct lw_violation *violations; /* The first of them. */
    size_t violation_count;
    const char **unchecked; /* A sentence for each thing that could not be checked. */
    size_t unchecked_count;
    const struct lw_odds_table *odds;
};

struct lw_verifier;

__attribute__((returns_nonnull)) struct lw_verifier *
lw_verifier_open(struct lw_verify_options options);

/* Borrows nothing. The event may be malformed in any way. */
void lw_verifier_feed(struct lw_verifier *verifier, const AuditEvent *event);

/* What has been counted so far. */
const struct lw_verification *lw_verifier_progress(const struct lw_verifier *verifier);

/* Counts a record that is in the log and is no event, or is not where it belongs. */
void lw_verifier_reject(struct lw_verifier *verifier, const char *message);

/* Call it once, after the last event. The result lasts until the verifier is closed. */
__attribute__((returns_nonnull)) const struct lw_verification *
lw_verifier_finish(struct lw_verifier *verifier);

/* Takes NULL. */
void lw_verifier_close(struct lw_verifier *verifier);
