/*
 * The end of an opening, in this order: the key is spent, the counters rise, a milestone fires, the
 * item is given and the reward's action runs. It needs nothing of the config, so an opening that
 * has its draws settles even if its crate has since been paused, broken or removed.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "game/stake.h"
#include "workers/crates/odds.h"
#include "workers/crates/rules.h"

void crates_audit_opening(struct lw_decision *decision, const CrateOpening *opening)
{
    lw_audit_fact(decision, "crate", "%s", opening->crate);
    lw_audit_fact(decision, "opening", "%s", opening->id);
    if (!lw_text_equal(opening->request_id, decision->header->request_id))
        lw_audit_fact(decision, "request", "%s", opening->request_id);
}

static CrateWins *wins_of(struct lw_arena *arena, CrateHistory *history, char *reward)
{
    for (size_t i = 0; i < history->n_wins; i++)
        if (lw_text_equal(history->wins[i]->reward, reward))
            return history->wins[i];
    CrateWins *wins = LW_NEW(arena, CrateWins);
    wins->reward = reward;
    LW_APPEND_COPY(arena, history->wins, history->n_wins, wins);
    return wins;
}

/* Pity and win limits move only here. */
static void update_history(struct lw_decision *decision, const CrateOpening *opening,
                           CrateHistory *history)
{
    for (size_t i = 0; i < opening->n_draws; i++) {
        const CrateDraw *draw = opening->draws[i];
        history->pity_misses = crate_misses_after(history->pity_misses, draw);
        for (size_t at = 0; !draw->miss && at < history->n_resets; at++)
            history->resets[at]->pity_misses = 0;
        if (draw->limited) {
            CrateWins *wins = wins_of(decision->arena, history, draw->prize->id);
            wins->count++;
            wins->last_won_ms = decision->now_ms;
        }
    }
    size_t used = LW_MIN(opening->n_draws, history->n_kept);
    history->n_kept -= used;
    history->kept = history->n_kept > 0 ? history->kept + used : NULL;
    history->keys_used = lw_saturating_add(history->keys_used, crates_keys_held(opening));
    history->last_open_ms = decision->now_ms;
    lw_row_put(decision, crates_history_row(decision->arena, opening->crate), history);
}

/* As if they were opened one by one: each milestone comes just before its opening's rewards. */
static lw_verdict pay(struct lw_decision *decision, const CrateOpening *opening,
                      int64_t openings_before, const char *reason, OpeningRevealed *revealed)
{
    struct lw_arena *arena = decision->arena;
    const CratePayout **payouts = NULL;
    size_t count = 0;
    size_t next = 0;
    for (size_t i = 0; i < opening->n_draws; i++) {
        int64_t number =
            openings_before + (int64_t)(i / LW_MAX(opening->rewards_per_opening, 1U)) + 1;
        while (next < opening->n_milestones && opening->milestones[next]->openings < number)
            next++;
        if (next < opening->n_milestones && opening->milestones[next]->openings == number) {
            LW_APPEND(arena, payouts, count, opening->milestones[next++]->payout);
            LW_APPEND(arena, revealed->milestones, revealed->n_milestones, number);
            lw_audit_fact(decision, "milestone", "%" PRId64, number);
        }
        LW_APPEND(arena, payouts, count, opening->draws[i]->payout);
        lw_audit_fact(decision, "reward", "%s", opening->draws[i]->prize->id);
    }
    /* With a booster, a crate that is opened for money could pay more than it costs, without end.
     */
    const CrateProgress *progress = opening->progress;
    bool was_bought = progress != NULL && (progress->n_charged > 0 || progress->staked_money > 0);
    return crates_pay(decision, payouts, count, opening->player_name, reason, !was_bought);
}

/* Notes the cost and the stock that the opening keeps, so that the audit log accounts for both. */
static void spend_progress(struct lw_decision *decision, const CrateProgress *progress)
{
    if (progress->staked_money > 0)
        lw_held_consume(decision, lw_good_money(decision->arena, progress->staked_money));
    for (size_t i = 0; i < progress->n_charged; i++)
        lw_audit_fact(decision, "cost", "%s %" PRId64, progress->charged[i]->ledger,
                      progress->charged[i]->amount);
    for (size_t i = 0; i < progress->n_claimed; i++)
        lw_audit_fact(decision, "stock", "%s", progress->claimed[i]);
}

lw_verdict crates_settle(struct lw_decision *decision, const CrateOpening *opening,
                         CrateHistory *history, OpeningRevealed *revealed)
{
    struct lw_arena *arena = decision->arena;
    const char *reason = lw_text_format(arena, "crate:%s", opening->crate);
    int64_t openings_before = lw_ledger_balance(decision, OPENINGS_LEDGER, opening->crate);
    crates_audit_opening(decision, opening);
    LW_TRY(
        lw_ledger_debit(decision, KEYS_LEDGER, opening->crate, crates_keys_held(opening), reason));
    LW_TRY(lw_ledger_credit(decision, OPENINGS_LEDGER, opening->crate, crates_times_opened(opening),
                            reason));
    update_history(decision, opening, history);
    if (opening->progress != NULL)
        spend_progress(decision, opening->progress);

    LW_TRY(pay(decision, opening, openings_before, reason, revealed));
    revealed->opening_id = opening->id;
    revealed->prizes = crates_prizes(arena, opening);
    revealed->n_prizes = opening->n_draws;
    revealed->stats = crates_stats(decision, opening->crate);
    lw_reply(decision, revealed);
    crates_announce(decision, opening);
    lw_audit_outcome(decision, "revealed");
    return REFUSAL_NONE;
}

lw_verdict crates_reveal(struct lw_decision *decision)
{
    const RevealOpening *reveal = LW_COMMAND(decision, RevealOpening);
    CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    if (opening == NULL || !lw_text_equal(opening->id, reveal->opening_id))
        return REFUSAL_NO_OPENING;
    CrateProgress *progress = opening->progress;
    if (progress != NULL && (progress->waiting_request_id[0] != '\0' || progress->failure != NULL))
        return REFUSAL_NO_OPENING;
    if (reveal->card > opening->card_count)
        return lw_refuse(decision, REFUSAL_BAD_CARD,
                         "This opening has %" PRIu32 " cards, so none is number %" PRIu32 ".",
                         opening->card_count, reveal->card);
    if (reveal->card != 0)
        lw_audit_fact(decision, "card", "%" PRIu32, reveal->card);
    decision->realm = opening->realm;
    if (progress != NULL) {
        progress->revealing = true;
        return crates_advance(decision, opening);
    }
    lw_row_delete(decision, OPENING_ROW);
    return crates_settle(decision, opening, crates_history(decision, opening->crate),
                         LW_NEW(decision->arena, OpeningRevealed));
}
