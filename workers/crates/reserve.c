/* The start of an opening: the keys are reserved and the rewards drawn, before any show. */
#include <inttypes.h>

#include "base/checked.h"
#include "workers/crates/rules.h"

/* A refusal from here on carries the stats, so that the server can say more than its sentence. */
static lw_verdict check_player(struct lw_decision *decision, const struct crate *crate,
                               uint32_t count)
{
    const CrateStats *stats = lw_reply(decision, crates_stats(decision, crate->id));
    if (stats->paused)
        return REFUSAL_CRATE_PAUSED;
    if (LW_ROW(decision, CrateOpening, OPENING_ROW) != NULL)
        return REFUSAL_ALREADY_OPENING;
    if (crate->opening_limit > 0 && stats->openings >= crate->opening_limit)
        return REFUSAL_OPENING_LIMIT;
    if (crate->opening_limit > 0 && count > crate->opening_limit - stats->openings)
        return lw_refuse(decision, REFUSAL_OPENING_LIMIT,
                         "You may open this crate only %" PRId64 " more times.",
                         crate->opening_limit - stats->openings);
    if (stats->keys == 0)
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

static void hold(struct lw_decision *decision, const struct crate *crate, CrateOpening *opening)
{
    OpeningReserved *reserved = LW_REPLY(decision, OpeningReserved);
    reserved->opening_id = opening->id;
    reserved->crate = opening->crate;
    reserved->prizes = crates_prizes(decision->arena, opening);
    reserved->n_prizes = opening->n_draws;
    reserved->expires_at_ms = decision->published_ms + crate->timeout_ms;
    if (crate->cards != NULL && opening->n_draws == 1) {
        reserved->cards = crate->cards;
        opening->card_count = (uint32_t)crate->cards->n_cards;
    }

    lw_row_put(decision, OPENING_ROW, opening);
    lw_row_wake_at(decision, OPENING_ROW, reserved->expires_at_ms);
    lw_row_score(decision, OPENING_ROW, OPENING_ROW, decision->header->issued_at_ms);
    lw_audit_outcome(decision, "reserved");
    crates_audit_opening(decision, opening);
}

lw_verdict crates_reserve(struct lw_decision *decision)
{
    const ReserveOpening *reserve = LW_COMMAND(decision, ReserveOpening);
    uint32_t count = LW_MAX(reserve->count, 1);
    const struct crate *crate;
    LW_TRY(crates_permit(decision, reserve->sender, "open"));
    LW_TRY(crates_ready(decision, reserve->crate, &crate));
    LW_TRY(crates_check_name(decision, reserve->player_name));
    LW_TRY(check_player(decision, crate, count));

    CrateHistory *history = crates_history(decision, crate->id);
    CrateOpening *opening = new_opening(decision, crate, count);
    LW_TRY(crates_draw(decision, crate, count * crate->rewards_per_opening, history, opening));
    if (reserve->reveal_now)
        return crates_settle(decision, opening, history);
    lw_row_put(decision, crates_history_row(decision->arena, crate->id), history);
    hold(decision, crate, opening);
    return REFUSAL_NONE;
}
