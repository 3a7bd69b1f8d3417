/*
 * An opening that needs other subjects, for its cost or for limited stock:
 *
 *     reserve --> charge coins --> charge fragments --> reserved, until the reveal
 *     reveal ---> draw --> any limited rewards? --> claim them --> all are granted: pay
 *                                                              \-> one is sold out: draw from there
 *
 * The opening waits in its row at each charge and claim, and the request's result is deferred. It
 * draws only once it can no longer be cancelled. So nobody holds stock
 * during a show, or learns a draw without paying for it. An answer that arrives after its opening
 * has ended is undone, so an opening may end at any point.
 */
#include <inttypes.h>

#include "decision/defer.h"
#include "decision/roll.h"
#include "game/contracts.h"
#include "game/stake.h"
#include "game/stock.h"
#include "workers/crates/rules.h"

enum {
    /* Long enough for any partition to fail over. */
    ANSWER_TIMEOUT_MS = 5 * 60 * 1000,
};

static bool is_waiting(const CrateOpening *opening)
{
    return opening->progress->waiting_request_id[0] != '\0';
}

static lw_verdict wait_for_answer(struct lw_decision *decision, CrateOpening *opening)
{
    bool starts = !is_waiting(opening);
    if (starts) {
        opening->progress->waiting_request_id = decision->header->request_id;
        lw_defer(decision);
    }
    lw_row_put(decision, OPENING_ROW, opening);
    lw_roll_keep_secret(decision, OPENING_ROW);
    lw_row_wake_at(decision, OPENING_ROW, decision->published_ms + ANSWER_TIMEOUT_MS);
    if (starts)
        lw_row_score(decision, OPENING_ROW, OPENING_ROW, decision->header->issued_at_ms);
    lw_audit_outcome(decision, "waiting");
    crates_audit_opening(decision, opening);
    return REFUSAL_NONE;
}

static bool charge(struct lw_decision *decision, const CrateOpening *opening,
                   const struct lw_contract *keeper, int64_t *due)
{
    if (*due == 0)
        return false;
    ChargeCost *cost = LW_NEW(decision->arena, ChargeCost);
    cost->opening_id = opening->id;
    cost->amount = *due;
    cost->reason = lw_text_format(decision->arena, "crate:%s", opening->crate);
    lw_send(decision, keeper, decision->subject, cost);
    *due = 0;
    return true;
}

static void claim(struct lw_decision *decision, const struct crate *crate,
                  const CrateOpening *opening)
{
    ClaimStock *claim = LW_NEW(decision->arena, ClaimStock);
    claim->crate = opening->crate;
    claim->player = LW_BORROW(decision->subject);
    claim->opening_id = opening->id;
    for (size_t i = 0; i < opening->progress->n_claiming; i++) {
        StockUnit *unit = LW_NEW(decision->arena, StockUnit);
        unit->reward = opening->draws[opening->progress->claiming[i]]->prize->id;
        const struct crate_reward *reward = lw_map_get(&crate->rewards_by_id, unit->reward);
        unit->limit = reward->stock_limit;
        unit->cooldown_ms = reward->stock_cooldown_ms;
        LW_APPEND(decision->arena, claim->units, claim->n_units, unit);
    }
    lw_send(decision, &lw_crates_contract, lw_stock_subject(decision->arena, opening->crate),
            claim);
}

static void return_stock(struct lw_decision *decision, char *crate, char *opening_id,
                         char **rewards, size_t count)
{
    ReturnStock *returned = LW_NEW(decision->arena, ReturnStock);
    returned->crate = crate;
    returned->opening_id = opening_id;
    returned->rewards = rewards;
    returned->n_rewards = count;
    lw_send(decision, &lw_crates_contract, lw_stock_subject(decision->arena, crate), returned);
}

static void refund_cost(struct lw_decision *decision, const CostCharged *charged)
{
    RefundCost *refund = LW_NEW(decision->arena, RefundCost);
    refund->charged = (CostCharged *)charged;
    decision->earned_at_ms = charged->charged_at_ms;
    lw_send(decision,
            lw_text_equal(charged->ledger, "coins") ? &lw_enchant_contract : &lw_fragments_contract,
            decision->subject, refund);
}

void crates_undo_progress(struct lw_decision *decision, const CrateOpening *opening)
{
    struct lw_arena *arena = decision->arena;
    const CrateProgress *progress = opening->progress;
    const char *realm = decision->realm;
    decision->realm = opening->realm;
    for (size_t i = 0; i < progress->n_charged; i++)
        refund_cost(decision, progress->charged[i]);
    if (progress->staked_money > 0)
        lw_held_return(decision, lw_good_money(arena, progress->staked_money));
    if (progress->n_claimed > 0)
        return_stock(decision, opening->crate, opening->id, progress->claimed, progress->n_claimed);
    if (is_waiting(opening)) {
        Refusal *refusal = progress->failure != NULL
                               ? progress->failure
                               : lw_take_refusal(decision, REFUSAL_OPENING_REFUNDED);
        lw_audit_fact(decision, "refusal", "%s", refusal->code);
        lw_defer_finish(
            decision, progress->waiting_request_id,
            (struct lw_late_result){refusal, crates_stats(decision, opening->crate), true});
    }
    decision->realm = realm;
}

void crates_end_soon(struct lw_decision *decision, CrateOpening *opening, lw_verdict verdict)
{
    opening->progress->failure = lw_take_refusal(decision, verdict);
    lw_row_put(decision, OPENING_ROW, opening);
    lw_row_wake_at(decision, OPENING_ROW, decision->now_ms);
}

static lw_verdict fail(struct lw_decision *decision, CrateOpening *opening, lw_verdict verdict)
{
    if (is_waiting(opening)) {
        opening->progress->failure = lw_take_refusal(decision, verdict);
        crates_withdraw(decision, opening);
        return REFUSAL_NONE;
    }
    if (LW_ROW(decision, CrateOpening, OPENING_ROW) == NULL)
        return verdict;
    /* Refusing a reveal would undo the refund too, so a wake-up does both. */
    LW_TRY(wait_for_answer(decision, opening));
    crates_end_soon(decision, opening, verdict);
    return REFUSAL_NONE;
}

/* The crate, unless a reload has made it one that this opening no longer fits. */
static lw_verdict find_crate(struct lw_decision *decision, const CrateOpening *opening,
                             const struct crate **crate)
{
    LW_TRY(crates_sound(decision, opening->crate, crate));
    bool fits = opening->progress->count <= (*crate)->max_open_at_once &&
                LW_MAX(opening->rewards_per_opening, 1U) == (*crate)->rewards_per_opening;
    return fits ? REFUSAL_NONE : REFUSAL_OPENING_REFUNDED;
}

static lw_verdict finish(struct lw_decision *decision, const struct crate *crate,
                         CrateOpening *opening, CrateHistory *history)
{
    CrateProgress *progress = opening->progress;
    const char *request_id = progress->waiting_request_id;
    progress->waiting_request_id = LW_BORROW("");
    struct lw_late_result result = {.free_click = !progress->revealing};
    if (progress->revealing) {
        OpeningRevealed *revealed = LW_NEW(decision->arena, OpeningRevealed);
        if (LW_ROW(decision, CrateOpening, OPENING_ROW) != NULL)
            lw_row_delete(decision, OPENING_ROW);
        LW_TRY(crates_settle(decision, opening, history, revealed));
        result.body = revealed;
    } else {
        result.body = crates_hold(decision, crate, opening, history);
    }
    if (request_id[0] != '\0')
        lw_defer_finish(decision, request_id, result);
    return REFUSAL_NONE;
}

/* `sold_out` says that the next kept draw has just been refused its stock. */
static lw_verdict advance(struct lw_decision *decision, CrateOpening *opening, bool sold_out)
{
    CrateProgress *progress = opening->progress;
    if (charge(decision, opening, &lw_enchant_contract, &progress->coins_due) ||
        charge(decision, opening, &lw_fragments_contract, &progress->fragment_thousandths_due))
        return wait_for_answer(decision, opening);

    const struct crate *crate = NULL;
    struct crate_drawing drawing = {
        .history = crates_history(decision, opening->crate),
        .viewer = {progress->permissions, progress->reserved_at_ms},
        .redraws = sold_out,
    };
    if (progress->revealing && opening->n_draws == crates_draws_due(opening))
        return finish(decision, NULL, opening, drawing.history);
    lw_verdict verdict = find_crate(decision, opening, &crate);
    if (verdict == REFUSAL_NONE && progress->revealing)
        verdict = crates_draw(decision, crate, crates_draws_due(opening), &drawing, opening);
    if (verdict != REFUSAL_NONE)
        return fail(decision, opening, verdict);
    if (progress->n_claiming == 0)
        return finish(decision, crate, opening, drawing.history);
    lw_row_put(decision, crates_history_row(decision->arena, crate->id), drawing.history);
    claim(decision, crate, opening);
    return wait_for_answer(decision, opening);
}

lw_verdict crates_advance(struct lw_decision *decision, CrateOpening *opening)
{
    return advance(decision, opening, false);
}

/* NULL if that opening has ended, or is about to. */
static CrateOpening *waiting_opening(struct lw_decision *decision, const char *id)
{
    CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    if (opening != NULL && lw_text_equal(opening->id, id) && opening->progress != NULL &&
        is_waiting(opening) && opening->progress->failure == NULL) {
        decision->realm = opening->realm;
        return opening;
    }
    lw_audit_outcome(decision, "answered_late");
    lw_audit_fact(decision, "opening", "%s", id);
    return NULL;
}

static lw_verdict refuse_cost(struct lw_decision *decision, const CostCharged *charged)
{
    bool in_coins = lw_text_equal(charged->ledger, "coins");
    const char *cost = crate_cost_text(decision->arena, in_coins ? charged->amount : 0,
                                       in_coins ? 0 : charged->amount);
    if (lw_text_equal(charged->refusal->code, "NOT_ENOUGH"))
        return lw_refuse(decision, REFUSAL_CANNOT_PAY, "That costs %s, which you do not have.",
                         cost);
    return lw_refuse(decision, REFUSAL_CANNOT_PAY, "That costs %s. %s", cost,
                     charged->refusal->message);
}

lw_verdict crates_cost_charged(struct lw_decision *decision)
{
    CostCharged *charged = (CostCharged *)LW_COMMAND(decision, CostCharged);
    LW_TRY(lw_require_worker(decision));
    CrateOpening *opening = waiting_opening(decision, charged->opening_id);
    if (opening == NULL) {
        if (charged->refusal == NULL)
            refund_cost(decision, charged);
        return REFUSAL_NONE;
    }
    if (charged->refusal != NULL)
        return fail(decision, opening, refuse_cost(decision, charged));
    CrateProgress *progress = opening->progress;
    LW_APPEND_COPY(decision->arena, progress->charged, progress->n_charged, charged);
    return advance(decision, opening, false);
}

static void note_claimed(struct lw_arena *arena, CrateProgress *progress,
                         const StockClaimed *answer)
{
    for (size_t i = 0; i < answer->n_granted; i++)
        LW_APPEND_COPY(arena, progress->claimed, progress->n_claimed, answer->granted[i]);
}

lw_verdict crates_stock_claimed(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const StockClaimed *answer = LW_COMMAND(decision, StockClaimed);
    LW_TRY(lw_require_worker(decision));
    CrateOpening *opening = waiting_opening(decision, answer->opening_id);
    if (opening == NULL) {
        if (answer->n_granted > 0)
            return_stock(decision, answer->crate, answer->opening_id, answer->granted,
                         answer->n_granted);
        return REFUSAL_NONE;
    }
    CrateProgress *progress = opening->progress;
    note_claimed(arena, progress, answer);
    bool sold_out = answer->n_granted < progress->n_claiming;
    if (sold_out) {
        /* The later draws go too, since their pity and limits counted this one as won. */
        opening->n_draws = LW_MIN(opening->n_draws, progress->claiming[answer->n_granted]);
        LW_APPEND_COPY(arena, progress->sold_out, progress->n_sold_out, answer->sold_out);
        lw_audit_fact(decision, "sold_out", "%s", answer->sold_out);
    }
    progress->claiming = NULL;
    progress->n_claiming = 0;
    return advance(decision, opening, sold_out);
}

lw_verdict crates_refund_answer(struct lw_decision *decision)
{
    bool is_charge = decision->body->descriptor == LW_DESCRIPTOR(CostCharged);
    CostCharged *charged = is_charge ? (CostCharged *)LW_COMMAND(decision, CostCharged) : NULL;
    const StockClaimed *claimed = is_charge ? NULL : LW_COMMAND(decision, StockClaimed);
    CrateOpening *opening =
        waiting_opening(decision, is_charge ? charged->opening_id : claimed->opening_id);
    if (opening == NULL)
        return decision->failure;
    CrateProgress *progress = opening->progress;
    if (!is_charge)
        note_claimed(decision->arena, progress, claimed);
    else if (charged->refusal == NULL)
        LW_APPEND_COPY(decision->arena, progress->charged, progress->n_charged, charged);
    return fail(decision, opening, decision->failure);
}
