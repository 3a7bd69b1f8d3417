/* One step of a payout: what each damager rolls, and the gear that goes to a vote instead. */
#pragma once

#include "workers/boss/drops.h"

struct payday {
    struct lw_decision *decision;
    const EncounterPayoutRow *payout;
    struct lw_map votes; /* The EncounterVoteRow of each group that has won gear in this step. */
};

/* Some of the payout's damagers. */
struct group {
    EncounterDamagerRow **members;
    size_t count;
};

/* payday.c */

/* Rolls for one damager, and delivers. */
void payday_pay(struct payday *payday, const EncounterDamagerRow *damager);

bool drop_is_permitted(const BossDrop *drop, const EncounterDamagerRow *damager);
bool drop_hits(struct lw_decision *decision, const BossDrop *drop);

/* Delivers all but coins. */
void drop_give(struct lw_decision *decision, const BossDrop *drop,
               const EncounterDamagerRow *damager);

/* class_pick.c. Rolls the class loot of a damager who dealt enough damage. May return NULL. */
const BossDrop *class_loot_roll(const struct payday *payday, const EncounterDamagerRow *damager);

/* votes.c */

/* Lists the damagers in the payout, if some of them may have to share. */
void votes_gather_group(struct lw_decision *decision, EncounterPayoutRow *payout,
                        uint64_t damager_count);

/* Who would vote on this drop of that damager's. Fewer than two means no vote. */
struct group votes_group(const struct payday *payday, const BossDrop *drop,
                         const EncounterDamagerRow *damager);

/* Puts the drop up for a vote if the damager must share it, and returns whether it did. */
bool votes_share(struct payday *payday, const BossDrop *drop, const EncounterDamagerRow *damager);

void votes_open(struct payday *payday);

/* Removes the player from the encounter's votes, and returns how many votes they were in. */
uint32_t votes_forget(struct lw_decision *decision, const char *player);

/* Removes the player from the group, and returns whether they were in it. */
bool group_remove(EncounterDamagerRow **members, size_t *count, const char *player);
