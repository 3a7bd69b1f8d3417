/* The start of an opening: the keys are reserved and the rewards drawn, before any show. */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/realm.h"
#include "decision/roll.h"
#include "game/stake.h"
#include "workers/crates/rules.h"

/* A refusal from here on carries the stats, so that the server can say more than its sentence. */
static lw_verdict check_player(struct lw_decision *decision, const struct crate *crate,
                               uint32_t count)
{
    const CrateStats *stats = lw_reply(decision, crates_stats(decision, crate->id));
    if (stats->paused)
        return REFUSAL_CRATE_PAUSED;
    LW_TRY(crates_check_gate(decision, crate, stats,
                             LW_COMMAND(decision, ReserveOpening)->permissions));
    if (LW_ROW(decision, CrateOpening, OPENING_ROW) != NULL)
        return REFUSAL_ALREADY_OPENING;
    if (crate->opening_limit > 0 && stats->openings >= crate->opening_limit)
        return REFUSAL_OPENING_LIMIT;
    if (crate->opening_limit > 0 && count > crate->opening_limit - stats->openings)
        return lw_refuse(decision, REFUSAL_OPENING_LIMIT,
                         "You may open this crate only %" PRId64 " more times.",
                         crate->opening_limit - stats->openings);
    if (stats->keys == 0 && crate->keys_per_opening > 0)
        return lw_refuse(decision, REFUSAL_NO_KEY, "%s", crate->no_key_message);
    if (count > crate->max_open_at_once)
        return lw_refuse(decision, REFUSAL_TOO_MANY_AT_ONCE,
                         "This crate opens at most %" PRIu32 " at once.", crate->max_open_at_once);
    uint32_t cost = count * crate->keys_per_opening;
    if (cost > stats->keys)
        return lw_refuse(decision, REFUSAL_NO_KEY,
                         "That takes %" PRIu32 " keys, and you have %" PRId64 ".", cost,
                         stats->keys);
    if (stats->ready_at_ms != 0)
        return lw_refuse(decision, REFUSAL_ON_COOLDOWN,
                         "You can open this crate again in %" PRId64 " s.",
                         (stats->ready_at_ms - decision->now_ms + 999) / 1000);
    return stats->openings > INT64_MAX - count ? REFUSAL_OVERFLOW : REFUSAL_NONE;
}

void crates_copy_milestones(struct lw_decision *decision, const struct crate *crate, size_t count,
                            CrateOpening *opening)
{
    opening->milestones = NULL;
    opening->n_milestones = 0;
    int64_t openings = lw_ledger_balance(decision, OPENINGS_LEDGER, crate->id);
    if (crate->milestone_count == 0)
        return;
    /* Milestones that repeat count from the start of each round, which ends at the last of them. */
    int64_t round = crate->milestones[crate->milestone_count - 1]->openings;
    int64_t into_round = crate->milestones_repeat ? openings % round : openings;
    for (int64_t start = -into_round;; start += round) {
        for (size_t i = 0; i < crate->milestone_count; i++) {
            int64_t ahead = lw_saturating_add(start, crate->milestones[i]->openings);
            if (ahead <= 0 || ahead > (int64_t)count)
                continue;
            CrateMilestone *reached =
                lw_arena_copy(decision->arena, crate->milestones[i], sizeof *reached);
            reached->openings = lw_saturating_add(openings, ahead);
            LW_APPEND(decision->arena, opening->milestones, opening->n_milestones, reached);
        }
        if (!crate->milestones_repeat || lw_saturating_add(start, round) >= (int64_t)count)
            return;
    }
}

/* It copies what it will pay, so that a reload cannot change what the player was shown. */
static CrateOpening *new_opening(struct lw_decision *decision, const struct crate *crate,
                                 uint32_t count)
{
    CrateOpening *opening = LW_NEW(decision->arena, CrateOpening);
    opening->id = LW_BORROW(lw_reference(decision));
    opening->crate = LW_BORROW(crate->id);
    opening->request_id = decision->header->request_id;
    opening->server_id = decision->header->server_id;
    opening->reply_to = decision->header->reply_to;
    opening->realm = LW_BORROW(decision->realm);
    opening->player_name = LW_COMMAND(decision, ReserveOpening)->player_name;
    opening->keys_per_opening = crate->keys_per_opening > 1 ? crate->keys_per_opening : 0;
    opening->rewards_per_opening = crate->rewards_per_opening > 1 ? crate->rewards_per_opening : 0;
    crates_copy_milestones(decision, crate, count, opening);
    return opening;
}

/* What a server shows of prizes that are not drawn yet. */
static CratePrize **stand_ins(struct lw_arena *arena, uint32_t count)
{
    CratePrize *unknown = LW_NEW(arena, CratePrize);
    unknown->id = unknown->name = LW_BORROW("?");
    unknown->item = lw_item_new(arena, "CHEST", 1);
    unknown->item->name = unknown->name;
    CratePrize **prizes = LW_ALLOC(arena, CratePrize *, count);
    for (uint32_t i = 0; i < count; i++)
        prizes[i] = unknown;
    return prizes;
}

OpeningReserved *crates_hold(struct lw_decision *decision, const struct crate *crate,
                             CrateOpening *opening, const CrateHistory *history)
{
    struct lw_arena *arena = decision->arena;
    OpeningReserved *reserved = LW_REPLY(decision, OpeningReserved);
    reserved->opening_id = opening->id;
    reserved->crate = opening->crate;
    reserved->undrawn = opening->n_draws == 0;
    reserved->n_prizes = crates_draws_due(opening);
    reserved->prizes = reserved->undrawn ? stand_ins(arena, crates_draws_due(opening))
                                         : crates_prizes(arena, opening);
    reserved->expires_at_ms = decision->published_ms + crate->timeout_ms;
    if (crate->cards != NULL && reserved->n_prizes == 1) {
        reserved->cards = crate->cards;
        opening->card_count = (uint32_t)crate->cards->n_cards;
    }

    if (!reserved->undrawn)
        lw_row_put(decision, crates_history_row(arena, crate->id), history);
    lw_row_put(decision, OPENING_ROW, opening);
    lw_roll_keep_secret(decision, OPENING_ROW);
    lw_row_wake_at(decision, OPENING_ROW, reserved->expires_at_ms);
    /* An opening that waited for its cost has its score already. */
    if (decision->body->descriptor == LW_DESCRIPTOR(ReserveOpening))
        lw_row_score(decision, OPENING_ROW, OPENING_ROW, decision->header->issued_at_ms);
    lw_audit_outcome(decision, "reserved");
    crates_audit_opening(decision, opening);
    return reserved;
}

/* With an outside economy, the server stakes money in place of the coins. */
static lw_verdict hold_money(struct lw_decision *decision, CrateProgress *progress)
{
    if (progress->coins_due == 0 || lw_stake_money(decision) == 0)
        return REFUSAL_NONE;
    if (lw_stake_money(decision) < progress->coins_due)
        return lw_refuse(decision, REFUSAL_CANNOT_PAY, "That costs %s, and the stake has less.",
                         crate_cost_text(decision->arena, progress->coins_due, 0));
    lw_stake_hold_money(decision, progress->coins_due);
    progress->staked_money = progress->coins_due;
    progress->coins_due = 0;
    return REFUSAL_NONE;
}

static lw_verdict start_progress(struct lw_decision *decision, const struct crate *crate,
                                 uint32_t count, CrateOpening *opening)
{
    const ReserveOpening *reserve = LW_COMMAND(decision, ReserveOpening);
    CrateProgress *progress = opening->progress = LW_NEW(decision->arena, CrateProgress);
    progress->count = count;
    progress->keyless = crate->keys_per_opening == 0;
    progress->reserved_at_ms = decision->now_ms;
    progress->permissions =
        crates_relevant_permissions(decision->arena, crate, reserve->permissions);
    progress->coins_due = count * crate->cost_coins;
    progress->fragment_thousandths_due = count * crate->cost_fragment_thousandths;
    progress->revealing = reserve->reveal_now;
    LW_TRY(crates_check_draws(decision, crate, opening,
                              (struct crate_viewer){progress->permissions, decision->now_ms}));
    LW_TRY(hold_money(decision, progress));
    if (progress->coins_due > 0)
        lw_audit_fact(decision, "price", "coins %" PRId64, progress->coins_due);
    if (progress->fragment_thousandths_due > 0)
        lw_audit_fact(decision, "price", "fragments %" PRId64, progress->fragment_thousandths_due);
    return crates_advance(decision, opening);
}

lw_verdict crates_reserve(struct lw_decision *decision)
{
    const ReserveOpening *reserve = LW_COMMAND(decision, ReserveOpening);
    uint32_t count = LW_MAX(reserve->count, 1);
    const struct crate *crate;
    LW_TRY(crates_permit(decision, reserve->sender, "open"));
    LW_TRY(crates_ready(decision, reserve->crate, &crate));
    if (decision->stake != NULL &&
        (crate->cost_coins == 0 || lw_stake_item_count(decision) > 0 || lw_stake_xp(decision) > 0))
        return lw_refuse(decision, REFUSAL_BAD_STAKE,
                         "Only money can be staked, and only for a crate that costs coins.");
    LW_TRY(lw_realm_limit_check(decision, crate->realms, "This crate"));
    /* Checked now, since the step that changes these may come after the cost has been taken. */
    LW_TRY(lw_realm_require_for(decision, KEYS_LEDGER));
    LW_TRY(lw_realm_require_for(decision, OPENINGS_LEDGER));
    if (crate->moves_coins)
        LW_TRY(lw_realm_require_for(decision, "coins"));
    if (crate->moves_fragments)
        LW_TRY(lw_realm_require_for(decision, "fragments"));
    LW_TRY(crates_check_name(decision, reserve->player_name));
    LW_TRY(check_player(decision, crate, count));

    crates_audit_window(decision, &crate->gate.window, decision->now_ms, "crate", crate->id);
    CrateOpening *opening = new_opening(decision, crate, count);
    if (crate->has_stock || crate->cost_coins + crate->cost_fragment_thousandths > 0 ||
        crate->keys_per_opening == 0)
        return start_progress(decision, crate, count, opening);
    struct crate_drawing drawing = {.history = crates_history(decision, crate->id),
                                    .viewer = {reserve->permissions, decision->now_ms}};
    LW_TRY(crates_draw(decision, crate, count * crate->rewards_per_opening, &drawing, opening));
    if (reserve->reveal_now)
        return crates_settle(decision, opening, drawing.history,
                             LW_NEW(decision->arena, OpeningRevealed));
    crates_hold(decision, crate, opening, drawing.history);
    return REFUSAL_NONE;
}
