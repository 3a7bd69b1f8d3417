/* The crates worker's refusals and rules, and the steps that its rules share. */
#pragma once

#include "base/checked.h"
#include "decision/ledger.h"
#include "workers/crates/odds.h"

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
    X(OPENING_LIMIT, "You have opened this crate as often as it allows.")                          \
    X(CRATE_CLOSED, "This crate is closed. Your keys are kept.")                                   \
    X(SOLD_OUT, "This crate is sold out. Your keys are kept.")                                     \
    X(CANNOT_PAY, "You cannot pay what this crate costs.")                                         \
    X(OPENING_REFUNDED, "The opening ended before its rewards were drawn. Nothing was spent.")     \
    X(UNKNOWN_DAILY, "No daily reward has this id.")                                               \
    X(DAILY_CLOSED, "This daily reward cannot be claimed now.")                                    \
    X(ALREADY_CLAIMED, "You have claimed this today.")                                             \
    X(NO_STOCK, "This crate has no such reward with a globalWinLimit.")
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
#define STOCK_ROW "stock"   /* A stock subject's, and each partition's copy. */

/* How many times a reservation opens its crate, and the keys that it holds. */
static inline uint32_t crates_times_opened(const CrateOpening *opening)
{
    if (opening->progress != NULL)
        return opening->progress->count;
    return (uint32_t)opening->n_draws / LW_MAX(opening->rewards_per_opening, 1U);
}

static inline uint32_t crates_keys_held(const CrateOpening *opening)
{
    if (opening->progress != NULL && opening->progress->keyless)
        return 0;
    return crates_times_opened(opening) * LW_MAX(opening->keys_per_opening, 1U);
}

static inline uint32_t crates_draws_due(const CrateOpening *opening)
{
    return crates_times_opened(opening) * LW_MAX(opening->rewards_per_opening, 1U);
}

/* The player and the time that a reward's permissions and window are checked against. */
struct crate_viewer {
    const CratePermissions *permissions; /* NULL if the server sent none. */
    int64_t at_ms;
};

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

/*
 * reserve.c. Copies into the opening the milestones that the player reaches with `count` more
 * openings.
 */
void crates_copy_milestones(struct lw_decision *decision, const struct crate *crate, size_t count,
                            CrateOpening *opening);

/* reserve.c. Stores the opening and the history until the reveal, and replies. */
OpeningReserved *crates_hold(struct lw_decision *decision, const struct crate *crate,
                             CrateOpening *opening, const CrateHistory *history);

/* refund.c. Ends an opening that cannot go on, and tells its server. */
void crates_withdraw(struct lw_decision *decision, const CrateOpening *opening);

/* advance.c: these take only an opening that has `progress`. */

lw_rule crates_cost_charged, crates_stock_claimed;
/* Takes the opening as far as it can go without another subject's answer. */
lw_verdict crates_advance(struct lw_decision *decision, CrateOpening *opening);
/* Gives back its cost and its stock, and refuses the request that waits for it. */
void crates_undo_progress(struct lw_decision *decision, const CrateOpening *opening);
/* Has a wake-up refund the opening at once. Until then it accepts no answer and no reveal. */
void crates_end_soon(struct lw_decision *decision, CrateOpening *opening, lw_verdict verdict);

/* stock.c */

lw_rule crates_claim_stock, crates_return_stock, crates_restock, crates_get_stock,
    crates_copy_stock, crates_keep_stock_copy;
/* From this partition's copy, for each reward of the crate. NULL for one that has no stock. */
RewardStock **crates_stocks(struct lw_decision *decision, const struct crate *crate);

/* gates.c */

bool crate_gate_permits(const struct crate_gate *gate, const CratePermissions *permissions);
/* Only the nodes that the crate depends on, so that a stored opening stays small. */
CratePermissions *crates_relevant_permissions(struct lw_arena *arena, const struct crate *crate,
                                              const CratePermissions *sent);
/* Refuses a crate that is closed, or that the player may not open. */
lw_verdict crates_check_gate(struct lw_decision *decision, const struct crate *crate,
                             const CrateStats *stats, const CratePermissions *permissions);
/* Records a window's terms, if it has any, so that `verify` can check that it was open. */
void crates_audit_window(struct lw_decision *decision, const struct crate_window *window,
                         int64_t at_ms, const char *kind, const char *id);
/*
 * Why the reward cannot be won now, ignoring the player's own win limit and cooldown. The stock may
 * be NULL.
 */
CrateRewardBar crates_bar_of(const struct crate_reward *reward, const RewardStock *stock,
                             struct crate_viewer viewer);
/* Lowers what can be won to what windows, permissions and stock allow. */
void crates_apply_gates(struct lw_decision *decision, const struct crate *crate,
                        struct crate_viewer viewer, struct crate_luck *luck);
/* All that the player's next draw depends on, to show its odds. */
struct crate_luck crates_luck(struct lw_decision *decision, const struct crate *crate,
                              const CratePermissions *permissions);

/* announce.c */
void crates_announce(struct lw_decision *decision, const CrateOpening *opening);

/* access.c */

/* A crate that has a file, in whatever state. */
lw_verdict crates_known(struct lw_decision *decision, const char *id, const struct crate **crate);
/* A crate that is valid, even if it is disabled. */
lw_verdict crates_sound(struct lw_decision *decision, const char *id, const struct crate **crate);
/* A crate that is valid and enabled. */
lw_verdict crates_ready(struct lw_decision *decision, const char *id, const struct crate **crate);
/* The id in lower case, of a crate that has a file or for which the player has keys. */
lw_verdict crates_held(struct lw_decision *decision, const char *written, const char **id);
/* A booster may name any crate that has a file. */
lw_verdict crates_admit_booster(struct lw_decision *decision, const char *id);
/*
 * Checks an imported balance of keys or openings: its crate must have a file. Sets *id to that
 * crate's id.
 */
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

struct crate_drawing {
    CrateHistory *history;
    struct crate_viewer viewer;
    bool redraws; /* The next kept draw has just been refused its stock. */
};

/*
 * Fills the opening up to `count` draws, those that the history kept first, and keeps them all. The
 * opening's progress lists those of the new draws that need a claim on the stock.
 */
lw_verdict crates_draw(struct lw_decision *decision, const struct crate *crate, uint32_t count,
                       struct crate_drawing *drawing, CrateOpening *opening);
/* Refuses as crates_draw would for an opening with `progress`, and changes nothing. */
lw_verdict crates_check_draws(struct lw_decision *decision, const struct crate *crate,
                              const CrateOpening *opening, struct crate_viewer viewer);
CratePrize **crates_prizes(struct lw_arena *arena, const CrateOpening *opening);

/* reveal.c */

/* Spends the opening's keys, stores the history, pays, and fills `revealed` as the reply. */
lw_verdict crates_settle(struct lw_decision *decision, const CrateOpening *opening,
                         CrateHistory *history, OpeningRevealed *revealed);

/* Names the opening in the audit event. */
void crates_audit_opening(struct lw_decision *decision, const CrateOpening *opening);

/* payout.c */

/* Pays each in order, for a reason such as "crate:vote". Boosters multiply what is `earned`. */
lw_verdict crates_pay(struct lw_decision *decision, const CratePayout *const *payouts, size_t count,
                      const char *player_name, const char *reason, bool earned);
/* Ends an opening that could not be settled after a charge or a claim, and returns all it took. */
lw_rule crates_refund_answer;
/* Refuses with NO_REALM if another worker would need a realm to pay this, and there is none. */
lw_verdict crates_require_realm_for(struct lw_decision *decision, const CratePayout *payout);
