/* Daily rewards: what daily/<id>.yml defines, and the rules of daily.proto. */
#pragma once

#include "base/zone.h"
#include "decision/rows.h"
#include "workers/crates/config_parts.h"

#define DAILY_ROW "daily"

enum {
    DAILY_DAYS_MAX = 100000
};

/* Paid on each day of a streak from `first_day` to `last_day`. */
struct daily_reward {
    uint32_t first_day;
    uint32_t last_day;
    const CratePayout *payout;
    const char *name; /* For players to read. */
};

struct daily {
    const char *id;
    const char *name;
    enum crate_state state;
    const char *permission;
    struct lw_texts realms;
    bool auto_claim;
    int64_t opens_at_ms;
    int64_t closes_at_ms;

    const struct lw_zone *zone;
    int64_t day_starts_at_ms;  /* After local midnight. */
    uint32_t grace_days;       /* This many days in a row may be missed for free. */
    uint32_t missed_day_costs; /* Days of the streak, for each further one. */
    uint32_t repeat_after;     /* The rewards start again after this day. 0 for never. */

    struct daily_reward *rewards;
    size_t reward_count;
};

/* Fills a map of struct daily, by id. Every crate has been declared. */
void dailies_load(const struct crate_reader *reader, struct lw_map *dailies);

lw_rule daily_claim, daily_list, daily_set_streak;
