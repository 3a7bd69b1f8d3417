/* A player's standing with a crate: as numbers, as placeholders, and as odds. */
#include <inttypes.h>

#include "workers/crates/odds.h"
#include "workers/crates/rules.h"

const char *crates_history_row(struct lw_arena *arena, const char *id)
{
    /* Every opening needs this seven times, and printf would be 4% of its cost. */
    return lw_text_join(arena, (const char *const[]){HISTORY_ROW, id}, 2, "/");
}

CrateHistory *crates_history(struct lw_decision *decision, const char *id)
{
    CrateHistory *history = LW_ROW(decision, CrateHistory, crates_history_row(decision->arena, id));
    return history != NULL ? history : LW_NEW(decision->arena, CrateHistory);
}

static void add_config(const struct crate *crate, int64_t now_ms, CrateStats *stats)
{
    for (size_t i = 0; i < crate->milestone_count; i++)
        if (crate->milestones[i]->openings <= stats->openings)
            stats->milestone = crate->milestones[i]->openings;
    if (crate->cooldown_ms > 0 && stats->last_open != 0 &&
        stats->last_open + crate->cooldown_ms > now_ms)
        stats->ready_at_ms = stats->last_open + crate->cooldown_ms;
    stats->keys_per_opening = crate->keys_per_opening;
    stats->rewards_per_opening = crate->rewards_per_opening;
    stats->opening_limit = crate->opening_limit;
    stats->cost_coins = crate->cost_coins;
    stats->cost_fragment_thousandths = crate->cost_fragment_thousandths;
    stats->permissions = crate->permission_nodes.items;
    stats->n_permissions = crate->permission_nodes.count;
    if (crate_window_is_set(&crate->gate.window)) {
        struct window_state window = crate_window_at(&crate->gate.window, now_ms);
        stats->closed = window.closed;
        stats->opens_at_ms = window.opens_at_ms;
        stats->closes_at_ms = window.closes_at_ms;
    }
    if (crate->state == CRATE_READY)
        stats->max_open_at_once = crate->max_open_at_once;
}

CrateStats *crates_stats(struct lw_decision *decision, const char *id)
{
    const CrateHistory *history = crates_history(decision, id);
    CrateStats *stats = LW_NEW(decision->arena, CrateStats);
    stats->crate = LW_BORROW(id);
    stats->keys = lw_ledger_balance(decision, KEYS_LEDGER, id);
    stats->openings = lw_ledger_balance(decision, OPENINGS_LEDGER, id);
    stats->keys_used = history->keys_used;
    stats->last_open = history->last_open_ms;
    stats->pity_misses = history->pity_misses;
    stats->paused = crates_is_paused(decision, id);

    const CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    if (opening != NULL && lw_text_equal(opening->crate, id)) {
        stats->keys_reserved = crates_keys_held(opening);
        stats->opening_id = opening->id;
    }
    const struct crate *crate = crates_find(decision->arena, decision->config, id);
    if (crate != NULL && crate->state != CRATE_BROKEN)
        add_config(crate, decision->now_ms, stats);
    return stats;
}

lw_verdict crates_get_stats(struct lw_decision *decision)
{
    const char *id;
    LW_TRY(crates_held(decision, LW_COMMAND(decision, GetCrateStats)->crate, &id));
    lw_reply(decision, crates_stats(decision, id));
    return REFUSAL_NONE;
}

lw_verdict crates_list(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const struct lw_map *crates = &((const struct crates_config *)decision->config)->crates;
    CrateList *list = LW_REPLY(decision, CrateList);
    for (size_t i = 0; i < crates->count; i++)
        LW_APPEND(arena, list->crates, list->n_crates,
                  crates_stats(decision, crates->entries[i].key));

    size_t count;
    Balance *const *balances = lw_ledger_balances(decision, &count);
    for (size_t i = 0; i < count; i++)
        if (lw_text_equal(balances[i]->ledger, KEYS_LEDGER) &&
            lw_map_get(crates, balances[i]->id) == NULL)
            LW_APPEND(arena, list->crates, list->n_crates, crates_stats(decision, balances[i]->id));
    return REFUSAL_NONE;
}

static char *decimal(struct lw_arena *arena, int64_t number)
{
    return lw_text_format(arena, "%" PRId64, number);
}

lw_verdict crates_get_placeholders(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    CratePlaceholders *texts = LW_REPLY(decision, CratePlaceholders);
    const struct crate *crate =
        crates_find(arena, decision->config, LW_COMMAND(decision, GetCratePlaceholders)->crate);
    if (crate == NULL)
        return REFUSAL_NONE;
    const CrateStats *stats = crates_stats(decision, crate->id);
    texts->crate_openings = decimal(arena, stats->openings);
    texts->crate_keys = decimal(arena, stats->keys);
    texts->crate_keys_used = decimal(arena, stats->keys_used);
    texts->crate_last_open = decimal(arena, stats->last_open);
    texts->crate_milestone = decimal(arena, stats->milestone);
    return REFUSAL_NONE;
}

/* For a reward that only the player's own wins bar. */
static CrateRewardBar own_bar(const CrateHistory *history, const struct crate_reward *reward)
{
    for (size_t i = 0; i < history->n_wins && reward->win_limit > 0; i++)
        if (history->wins[i]->count >= reward->win_limit &&
            lw_text_equal(history->wins[i]->reward, reward->id))
            return CRATE_REWARD_BAR_WIN_LIMIT;
    return CRATE_REWARD_BAR_COOLDOWN;
}

lw_verdict crates_get_odds(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    const struct crate *crate;
    LW_TRY(crates_ready(decision, LW_COMMAND(decision, GetCrateOdds)->crate, &crate));
    struct crate_viewer viewer = {LW_COMMAND(decision, GetCrateOdds)->permissions,
                                  decision->now_ms};
    struct crate_luck luck = crates_luck(decision, crate, viewer.permissions);
    const CrateHistory *history = crates_history(decision, crate->id);
    struct crate_odds next = crate_next_odds(arena, crate, &luck);
    const double *long_run = crate_long_run_chances(arena, crate, &luck);

    CrateOdds *odds = LW_REPLY(decision, CrateOdds);
    odds->crate = LW_BORROW(crate->id);
    odds->name = LW_BORROW(crate->name);
    odds->guaranteed = next.guaranteed;
    odds->booster_multiplier = luck.boost != NULL ? luck.boost->multiplier : 0;
    for (size_t i = 0; i < crate->reward_count; i++) {
        CrateRewardOdds *reward = LW_NEW(arena, CrateRewardOdds);
        reward->id = LW_BORROW(crate->rewards[i].id);
        reward->name = crate->rewards[i].draw->prize->name;
        reward->rarity = crate->rewards[i].draw->prize->rarity;
        reward->rare = crate->rewards[i].rare;
        reward->chance = next.chances[i];
        reward->long_run_chance = long_run[i];
        reward->stock = luck.stocks != NULL ? luck.stocks[i] : NULL;
        reward->bar = crates_bar_of(&crate->rewards[i], reward->stock, viewer);
        if (reward->bar == CRATE_REWARD_BAR_UNSPECIFIED && luck.wins_left[i] == 0)
            reward->bar = own_bar(history, &crate->rewards[i]);
        struct window_state window = crate_window_at(&crate->rewards[i].gate.window, viewer.at_ms);
        reward->opens_at_ms = window.opens_at_ms;
        reward->closes_at_ms = window.closes_at_ms;
        LW_APPEND(arena, odds->rewards, odds->n_rewards, reward);
    }
    return REFUSAL_NONE;
}
