/* The crates worker's refusals and rules, and the steps that its rules share. */
#pragma once

#include "base/checked.h"
#include "decision/ledger.h"
#include "workers/crates/config.h"

// clang-format off
#define CRATES_REFUSALS(X)                                                                         \
    X(UNKNOWN_CRATE, "No crate has this id.")                                                      \
    X(CRATE_BROKEN, "This crate is not configured correctly.")                                     \
    X(CRATE_DISABLED, "This crate is disabled.")                                                   \
    X(CRATE_PAUSED, "This crate is paused. Your keys are safe.")                                   \
    X(NO_PERMISSION, "You do not have permission to do that.")                                     \
    X(BAD_PLAYER_NAME, "That is not a Minecraft name.")                                            \
    X(NO_KEY, "You have no key for this crate.")                                                   \
    X(ALREADY_OPENING, "You are already opening a crate.")                                         \
    X(TOO_MANY_AT_ONCE, "This crate does not open that many keys at once.")                        \
    X(ON_COOLDOWN, "You must wait before you open this crate again.")                              \
    X(NOTHING_LEFT, "You have won all that this crate can give.")                                  \
    X(NO_OPENING, "This opening was already revealed or refunded.")                                \
    X(BAD_CARD, "This opening has no such card.")                                                  \
    X(UNKNOWN_BUTTON, "This menu has no such button with an action.")                              \
    X(OPENING_LIMIT, "You have opened this crate as often as it allows.")
// clang-format on

enum {
    LW_REFUSALS_BEGIN(crates),
    CRATES_REFUSALS(LW_REFUSAL_NAME)
};

#define KEYS_LEDGER "keys"
#define OPENINGS_LEDGER "openings"
#define OPENING_ROW "opening" /* Also the index of all openings, by their time of issue. */
#define HISTORY_ROW "crate"
#define PAUSES_ROW "pauses" /* A partition's. */

/* How many times a reservation opens its crate, and the keys that it holds. */
static inline uint32_t crates_times_opened(const CrateOpening *opening)
{
    return (uint32_t)opening->n_draws / LW_MAX(opening->rewards_per_opening, 1U);
}

static inline uint32_t crates_keys_held(const CrateOpening *opening)
{
    return crates_times_opened(opening) * LW_MAX(opening->keys_per_opening, 1U);
}

/* keys.c */
lw_rule crates_give_keys, crates_give_keys_to_many, crates_remove_keys;
/* reserve.c and reveal.c */
lw_rule crates_reserve, crates_reveal;
/* refund.c */
lw_rule crates_cancel, crates_time_out, crates_refund_server, crates_refund_partition;
/* stats.c */
lw_rule crates_get_stats, crates_list, crates_get_placeholders, crates_get_odds;
/* menu.c and preview.c */
lw_rule crates_get_menu, crates_press_button, crates_get_preview;
/* pause.c */
lw_rule crates_pause, crates_resume;
bool crates_is_paused(struct lw_decision *decision, const char *id);

/* adjust.c */
void crates_adjusted(struct lw_decision *decision);
void crates_merge_histories(struct lw_arena *arena, void *into, const void *from);

/* reserve.c. Copies the milestones that `count` more openings reach from the player's own. */
void crates_copy_milestones(struct lw_decision *decision, const struct crate *crate, size_t count,
                            CrateOpening *opening);

/* refund.c. Ends an opening whose keys are gone, and tells its server. */
void crates_withdraw(struct lw_decision *decision, const CrateOpening *opening);

/* access.c */

/* A crate that has a file, in whatever state. */
lw_verdict crates_known(struct lw_decision *decision, const char *id, const struct crate **crate);
/* A crate that is valid and enabled. */
lw_verdict crates_ready(struct lw_decision *decision, const char *id, const struct crate **crate);
/* The id in lower case, of a crate that has a file or for which the player has keys. */
lw_verdict crates_held(struct lw_decision *decision, const char *written, const char **id);
/* For both ledgers: an imported balance is of a crate that has a file, under its id. */
lw_verdict crates_admit(struct lw_decision *decision, const char **id, int64_t amount);
/* The action is the last part of the node: "open". */
lw_verdict crates_permit(struct lw_decision *decision, const CrateSender *sender,
                         const char *action);
/* An empty name passes. */
lw_verdict crates_check_name(struct lw_decision *decision, const char *player_name);

/* stats.c */

const char *crates_history_row(struct lw_arena *arena, const char *id);
/* Empty for a player who has none. */
CrateHistory *crates_history(struct lw_decision *decision, const char *id);
CrateStats *crates_stats(struct lw_decision *decision, const char *id);

/* draw.c */

/* Fills the opening with `count` draws, those that the history kept first, and keeps them all. */
lw_verdict crates_draw(struct lw_decision *decision, const struct crate *crate, uint32_t count,
                       CrateHistory *history, CrateOpening *opening);
CratePrize **crates_prizes(struct lw_arena *arena, const CrateOpening *opening);

/* reveal.c */

/* Spends the opening's keys, stores the history, pays, and replies with OpeningRevealed. */
lw_verdict crates_settle(struct lw_decision *decision, const CrateOpening *opening,
                         CrateHistory *history);

/* Names the opening in the audit event. */
void crates_audit_opening(struct lw_decision *decision, const CrateOpening *opening);

/* payout.c */

/* Pays each in order, for a reason such as "crate:vote". */
lw_verdict crates_pay(struct lw_decision *decision, const CratePayout *const *payouts, size_t count,
                      const char *player_name, const char *reason);
