/*
 * Draws an opening's rewards. Every draw is kept in the player's history until a reveal uses it,
 * so quitting on a poor prize brings the same prize back. Only a season draws afresh.
 */
#include <inttypes.h>

#include "base/checked.h"
#include "decision/roll.h"
#include "decision/season.h"
#include "workers/crates/odds.h"
#include "workers/crates/rules.h"

struct drawing {
    struct lw_decision *decision;
    const struct crate *crate;
    struct crate_luck luck; /* As if every kept draw had been won, so that limits hold. */
    const char *purpose;
    const char **labels;
};

/* NULL if the reward has left the crate. */
static const struct crate_reward *kept_reward(const struct crate *crate,
                                              const CrateHistory *history, size_t position)
{
    return lw_map_get(&crate->rewards_by_id, history->kept[position]->reward);
}

static CrateKeptDraw *roll(struct drawing *drawing)
{
    struct lw_arena *arena = drawing->decision->arena;
    const struct crate *crate = drawing->crate;
    struct crate_odds odds = crate_next_odds(arena, crate, &drawing->luck);
    size_t picked =
        lw_roll_pick(drawing->decision, drawing->purpose,
                     (struct lw_odds){drawing->labels, odds.chances, crate->reward_count});
    crate_luck_spend(&drawing->luck, picked);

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

/* Counts the kept draws as wins, and refuses before any roll if the limits leave too few. */
static lw_verdict count_kept(struct drawing *drawing, const CrateHistory *history, uint32_t count)
{
    const struct crate *crate = drawing->crate;
    for (size_t i = 0; i < history->n_kept; i++)
        crate_luck_spend(&drawing->luck, (size_t)(kept_reward(crate, history, i) - crate->rewards));
    uint32_t reused = (uint32_t)LW_MIN(history->n_kept, count);
    uint64_t left = crate_draws_left(crate, &drawing->luck);
    if (left < count - reused) {
        if (left + reused == 0)
            return REFUSAL_NOTHING_LEFT;
        return lw_refuse(drawing->decision, REFUSAL_NOTHING_LEFT,
                         "This crate has only %" PRIu64 " more for you to win.", left + reused);
    }
    if (reused > 0)
        lw_audit_fact(drawing->decision, "kept_draws", "%" PRIu32, reused);
    return REFUSAL_NONE;
}

/* Drops the kept draws whose reward or whose season is gone. Those behind them move up. */
static void drop_gone(struct lw_decision *decision, const struct crate *crate,
                      CrateHistory *history)
{
    uint32_t season = history->kept_in_season;
    bool season_is_over = lw_season_reset_since(decision, season, KEYS_LEDGER, crate->id) ||
                          lw_season_reset_since(decision, season, OPENINGS_LEDGER, crate->id);
    history->kept_in_season = lw_season_number(decision);
    size_t count = 0;
    for (size_t i = 0; i < history->n_kept; i++) {
        if (!season_is_over && kept_reward(crate, history, i) != NULL)
            history->kept[count++] = history->kept[i];
        else
            lw_audit_fact(decision, "redrawn", "%s", history->kept[i]->reward);
    }
    history->n_kept = count;
}

lw_verdict crates_draw(struct lw_decision *decision, const struct crate *crate, uint32_t count,
                       CrateHistory *history, CrateOpening *opening)
{
    struct lw_arena *arena = decision->arena;
    struct drawing drawing = {
        .decision = decision,
        .crate = crate,
        .luck = crate_luck_of(arena, crate, history, decision->now_ms),
        .purpose = lw_text_format(arena, "reward:%s", crate->id),
        .labels = LW_ALLOC(arena, const char *, crate->reward_count),
    };
    for (size_t i = 0; i < crate->reward_count; i++)
        drawing.labels[i] = crate->rewards[i].id;
    drop_gone(decision, crate, history);
    LW_TRY(count_kept(&drawing, history, count));

    for (size_t i = 0; i < count; i++) {
        if (i == history->n_kept)
            LW_APPEND_COPY(arena, history->kept, history->n_kept, roll(&drawing));
        CrateDraw *draw =
            draw_of(arena, kept_reward(crate, history, i), history->kept[i]->guaranteed);
        drawing.luck.pity_misses = crate_misses_after(drawing.luck.pity_misses, draw);
        LW_APPEND(arena, opening->draws, opening->n_draws, draw);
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
