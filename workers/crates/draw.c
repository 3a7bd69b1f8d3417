/*
 * Draws an opening's rewards. Every draw is kept in the player's history until a reveal uses it, so
 * quitting on a poor prize brings the same prize back. Only a season's reset discards kept draws.
 *
 * An opening always uses the oldest kept draws first. If one of them is refused its network-wide
 * stock, drawing starts again from that position.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/boost.h"
#include "decision/roll.h"
#include "decision/season.h"
#include "workers/crates/odds.h"
#include "workers/crates/rules.h"

struct drawer {
    struct lw_decision *decision;
    const struct crate *crate;
    CrateHistory *history;
    struct crate_luck luck; /* As if every kept draw had been won, so that limits hold. */
    bool is_trial;          /* It only checks, so it notes nothing in the audit event. */
    int64_t judged_at_ms;   /* The time at which rewards' windows are judged. */
    const char *purpose;
};

/* NULL if the reward has left the crate. */
static const struct crate_reward *kept_reward(const struct drawer *drawer, size_t position)
{
    return lw_map_get(&drawer->crate->rewards_by_id, drawer->history->kept[position]->reward);
}

/* In a crate that keeps its rarities' odds, a sold-out reward gives way to one of its own rarity.
 */
static void narrow_to_rarity(const struct crate *crate, const struct crate_reward *sold_out,
                             double *chances)
{
    double total = 0;
    for (size_t i = 0; i < crate->reward_count; i++)
        total += crate->rewards[i].rarity_index == sold_out->rarity_index ? chances[i] : 0;
    for (size_t i = 0; i < crate->reward_count && total > 0; i++)
        chances[i] =
            crate->rewards[i].rarity_index == sold_out->rarity_index ? chances[i] / total : 0;
}

/* `replaced` is the sold-out reward that this roll stands in for, or NULL. */
static CrateKeptDraw *roll(struct drawer *drawer, const struct crate_reward *replaced)
{
    struct lw_arena *arena = drawer->decision->arena;
    const struct crate *crate = drawer->crate;
    if (drawer->purpose == NULL) {
        lw_boost_audit(drawer->decision, drawer->luck.boost, 0, 0);
        drawer->purpose = lw_text_format(arena, "reward:%s", crate->id);
    }
    struct crate_odds odds = crate_next_odds(arena, crate, &drawer->luck);
    if (replaced != NULL && crate->keeps_rarity_odds)
        narrow_to_rarity(crate, replaced, odds.chances);
    size_t picked =
        lw_roll_pick_from(drawer->decision, drawer->purpose, crate->odds_table, odds.chances);
    crate_luck_spend(&drawer->luck, picked);
    if (crate->has_reward_gates)
        crates_audit_window(drawer->decision, &crate->rewards[picked].gate.window,
                            drawer->judged_at_ms, "reward", crate->rewards[picked].id);

    CrateKeptDraw *kept = LW_NEW(arena, CrateKeptDraw);
    kept->reward = LW_BORROW(crate->rewards[picked].id);
    kept->guaranteed = odds.guaranteed;
    return kept;
}

static CrateDraw *draw_of(struct lw_arena *arena, const struct crate_reward *reward,
                          bool guaranteed)
{
    CrateDraw *draw = lw_arena_copy(arena, reward->draw, sizeof *draw);
    draw->prize = lw_arena_copy(arena, draw->prize, sizeof *draw->prize);
    draw->prize->guaranteed = guaranteed;
    return draw;
}

static bool was_refused(const CrateOpening *opening, const char *reward)
{
    for (size_t i = 0; opening->progress != NULL && i < opening->progress->n_sold_out; i++)
        if (lw_text_equal(opening->progress->sold_out[i], reward))
            return true;
    return false;
}

static void spend_kept(struct drawer *drawer, size_t position)
{
    const struct crate_reward *reward = kept_reward(drawer, position);
    if (reward != NULL)
        crate_luck_spend(&drawer->luck, (size_t)(reward - drawer->crate->rewards));
}

static bool is_gone(const struct drawer *drawer, const CrateOpening *opening, size_t position)
{
    const struct crate_reward *reward = kept_reward(drawer, position);
    if (reward == NULL || !crate_reward_has_stock(reward))
        return reward == NULL;
    const RewardStock *stock = drawer->luck.stocks[reward - drawer->crate->rewards];
    return was_refused(opening, reward->id) || (stock->limit > 0 && stock->left == 0);
}

/* Drops the unused kept draws whose reward, stock or season is gone, and counts the rest as wins.
 */
static void review_kept(struct drawer *drawer, const CrateOpening *opening)
{
    struct lw_decision *decision = drawer->decision;
    CrateHistory *history = drawer->history;
    const char *id = drawer->crate->id;
    uint32_t season = history->kept_in_season;
    bool season_is_over = lw_season_reset_since(decision, season, KEYS_LEDGER, id) ||
                          lw_season_reset_since(decision, season, OPENINGS_LEDGER, id);
    history->kept_in_season = lw_season_number(decision);
    size_t count = opening->n_draws;
    for (size_t i = count; i < history->n_kept; i++) {
        if (!season_is_over && !is_gone(drawer, opening, i)) {
            spend_kept(drawer, i);
            history->kept[count++] = history->kept[i];
        } else if (!drawer->is_trial) {
            lw_audit_fact(decision, "redrawn", "%s", history->kept[i]->reward);
        }
    }
    history->n_kept = count;
}

/* Works out the luck for the opening's next draw. */
static void find_luck(struct drawer *drawer, const CrateOpening *opening,
                      struct crate_viewer viewer)
{
    const struct crate *crate = drawer->crate;
    struct crate_luck *luck = &drawer->luck;
    drawer->judged_at_ms = viewer.at_ms;
    *luck =
        crate_luck_of(drawer->decision->arena, crate, drawer->history, drawer->decision->now_ms);
    /* The stock already counts what this opening has claimed, so these come off first. */
    for (size_t i = 0; i < opening->n_draws; i++) {
        spend_kept(drawer, i);
        luck->pity_misses = crate_misses_after(luck->pity_misses, opening->draws[i]);
    }
    crates_apply_gates(drawer->decision, crate, viewer, luck);
    for (size_t i = 0; crate->has_stock && i < crate->reward_count; i++)
        if (was_refused(opening, crate->rewards[i].id))
            luck->wins_left[i] = 0;
    review_kept(drawer, opening);
}

static lw_verdict refuse_empty(const struct drawer *drawer, const CrateOpening *opening)
{
    const struct crate *crate = drawer->crate;
    for (size_t i = 0; crate->has_stock && i < crate->reward_count; i++) {
        const RewardStock *stock = drawer->luck.stocks[i];
        if (stock != NULL && stock->limit > 0 &&
            (stock->left == 0 || was_refused(opening, stock->reward)))
            return REFUSAL_SOLD_OUT;
    }
    if (!crate->has_stock && !crate->has_reward_gates)
        return REFUSAL_NOTHING_LEFT;
    return lw_refuse(drawer->decision, REFUSAL_NOTHING_LEFT,
                     "This crate has nothing that you can win now.");
}

/* Refuses before any roll if too little can be won. */
static lw_verdict require_enough(const struct drawer *drawer, const CrateOpening *opening,
                                 uint32_t count)
{
    uint32_t reused = (uint32_t)LW_MIN(drawer->history->n_kept, count);
    uint64_t left = crate_draws_left(drawer->crate, &drawer->luck);
    if (left >= count - reused)
        return REFUSAL_NONE;
    if (left + reused == 0)
        return refuse_empty(drawer, opening);
    return lw_refuse(drawer->decision, REFUSAL_NOTHING_LEFT,
                     "This crate has only %" PRIu64 " more for you to win.", left + reused);
}

lw_verdict crates_check_draws(struct lw_decision *decision, const struct crate *crate,
                              const CrateOpening *opening, struct crate_viewer viewer)
{
    struct drawer drawer = {decision, crate, crates_history(decision, crate->id), .is_trial = true};
    find_luck(&drawer, opening, viewer);
    return require_enough(&drawer, opening, crates_draws_due(opening));
}

lw_verdict crates_draw(struct lw_decision *decision, const struct crate *crate, uint32_t count,
                       struct crate_drawing *drawing, CrateOpening *opening)
{
    struct lw_arena *arena = decision->arena;
    CrateHistory *history = drawing->history;
    struct drawer drawer = {.decision = decision, .crate = crate, .history = history};
    size_t first = opening->n_draws;
    if (history->n_kept < first + drawing->redraws)
        return REFUSAL_OPENING_REFUNDED; /* Merging realms has replaced the history. */
    const struct crate_reward *replaced = drawing->redraws ? kept_reward(&drawer, first) : NULL;
    if (drawing->redraws)
        history->n_kept = first;
    find_luck(&drawer, opening, drawing->viewer);
    LW_TRY(require_enough(&drawer, opening, count));
    if (history->n_kept > first)
        lw_audit_fact(decision, "kept_draws", "%zu", LW_MIN(history->n_kept, count) - first);

    CrateDraw **draws = LW_ALLOC(arena, CrateDraw *, count);
    for (size_t i = 0; i < first; i++)
        draws[i] = opening->draws[i];
    opening->draws = draws;
    for (size_t i = first; i < count; i++) {
        if (i == history->n_kept)
            LW_APPEND_COPY(arena, history->kept, history->n_kept,
                           roll(&drawer, i == first ? replaced : NULL));
        const struct crate_reward *reward = kept_reward(&drawer, i);
        if (crate_reward_has_stock(reward))
            LW_APPEND(arena, opening->progress->claiming, opening->progress->n_claiming,
                      (uint32_t)i);
        CrateDraw *draw = draw_of(arena, reward, history->kept[i]->guaranteed);
        drawer.luck.pity_misses = crate_misses_after(drawer.luck.pity_misses, draw);
        draws[opening->n_draws++] = draw;
    }
    return REFUSAL_NONE;
}

CratePrize **crates_prizes(struct lw_arena *arena, const CrateOpening *opening)
{
    CratePrize **prizes = LW_ALLOC(arena, CratePrize *, opening->n_draws);
    for (size_t i = 0; i < opening->n_draws; i++)
        prizes[i] = opening->draws[i]->prize;
    return prizes;
}
