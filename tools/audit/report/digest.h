/* A report's figures. Events may come in any order, as long as each subject's are in order. */
#pragma once

#include "game/known_tables.h"
#include "game/odds_tally.h"
#include "tools/audit/report/reasons.h"

enum {
    /* These names come from the config. Past the limit, the rest count as "(others)". */
    DIGEST_NAMES_MAX = 50000
};

struct currency {
    int64_t unit; /* The stored amount that people count as one. */
    struct amounts total;
    struct reasons reasons;
};

struct boss_fights {
    uint64_t started;
    uint64_t won; /* The boss died. */
    uint64_t ended;
    double won_duration_ms;
    double won_damagers;
};

/* A group's picks and drops, or a skill's uses and upgrades. */
struct skill_counts {
    uint64_t first;
    uint64_t second;
};

struct case_record {
    bool open;
    int64_t opened_at_ms;
    const char *cause;
    const char *server;
};

/* Start with {.arena = arena}, and end with digest_deinit. */
struct digest {
    struct lw_arena *arena;
    const char *realm; /* If set, other realms' balances do not count. */
    uint64_t events;
    uint64_t refusals;
    struct timeline timeline; /* A series for each currency. */
    struct lw_map currencies;
    const struct lw_known_tables *tables; /* Of the log that is being read. May be NULL. */
    struct lw_odds_table odds;
    struct lw_map bosses;
    struct lw_map groups;
    struct lw_map skills;
    struct lw_map cases; /* By id. */
};

void digest_add(struct digest *digest, struct lw_arena *scratch, const AuditEvent *event);

/* This is separate from digest_add, because a case may have been opened before the period. */
void digest_add_cases(struct digest *digest, const AuditEvent *event);
size_t digest_open_cases(const struct digest *digest);

void digest_deinit(struct digest *digest);
