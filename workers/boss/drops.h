/* The loot table that an encounter copies from the config. */
#pragma once

#include "decision/decision.h"
#include "workers/boss/config.h"

enum {
    /*
     * The size limit for a boss's own drops, and for its special drops. It keeps each step of a
     * payout small enough for one Kafka record.
     */
    DROPS_MAX_BYTES = 256 * 1024
};

BossDrop *drop_of_entry(struct lw_arena *arena, const struct boss_loot_entry *entry,
                        uint32_t level);

/*
 * Returns an upper bound on the bytes that the drop adds to a row, or to one damager's audit event.
 */
size_t drop_weight(const BossDrop *drop);

/* Returns the loot of a boss that dies in this encounter with these numbers. */
EncounterLootRow *drops_of_boss(struct lw_arena *arena, const struct boss_config *config,
                                const struct boss_file *file, const BossPhaseSummary *numbers,
                                const EncounterStatus *status);

/* Lists the permissions that the drops require, without duplicates. */
struct lw_texts drops_permissions(struct lw_arena *arena, const EncounterLootRow *loot);
