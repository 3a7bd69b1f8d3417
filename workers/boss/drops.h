/* The loot table that an encounter copies from the config. */
#pragma once

#include "decision/decision.h"
#include "workers/boss/config.h"

enum {
    /* Of a boss's own drops, and of the special ones. It keeps a payout's step recordable. */
    DROPS_MAX_BYTES = 256 * 1024
};

BossDrop *drop_of_entry(struct lw_arena *arena, const struct boss_loot_entry *entry,
                        uint32_t level);

/* At least as many bytes as the drop adds to a row, or to an audit event for one damager. */
size_t drop_weight(const BossDrop *drop);

/* What the file gives when it dies with these numbers, in that encounter. */
EncounterLootRow *drops_of_boss(struct lw_arena *arena, const struct boss_config *config,
                                const struct boss_file *file, const BossPhaseSummary *numbers,
                                const EncounterStatus *status);

/* Every permission that a drop asks for, once. */
struct lw_texts drops_permissions(struct lw_arena *arena, const EncounterLootRow *loot);
