/* Keys and openings that an import, a revocation, a season, a split or a merge changes. */
#include "decision/realm.h"
#include "workers/crates/rules.h"

static bool count_moved(const AuditEvent *audit, const char *crate)
{
    for (size_t i = 0; i < audit->n_movements; i++)
        if (lw_text_equal(audit->movements[i]->ledger, OPENINGS_LEDGER) &&
            lw_text_equal(audit->movements[i]->id, crate))
            return true;
    return false;
}

/* The cooldown stays, so that a season gives no early opening. The next draw ends the kept ones. */
static void restart_histories(struct lw_decision *decision)
{
    for (size_t i = 0; i < decision->audit->n_movements; i++) {
        const Movement *moved = decision->audit->movements[i];
        if (!lw_text_equal(moved->ledger, OPENINGS_LEDGER) ||
            !lw_text_equal(moved->reason, LW_REASON_SEASON) ||
            (moved->realm[0] != '\0' && !lw_text_equal(moved->realm, decision->realm)))
            continue;
        const char *row = crates_history_row(decision->arena, moved->id);
        CrateHistory *history = LW_ROW(decision, CrateHistory, row);
        if (history == NULL)
            continue;
        history->keys_used = 0;
        history->pity_misses = 0;
        history->n_wins = 0;
        lw_row_put(decision, row, history);
    }
}

/* A reservation shields no key, or a player could carry keys over a season by holding one open. */
void crates_adjusted(struct lw_decision *decision)
{
    restart_histories(decision);
    CrateOpening *opening = LW_ROW(decision, CrateOpening, OPENING_ROW);
    if (opening == NULL)
        return;
    decision->realm = opening->realm;
    /* A split or a merge may have moved its keys, its milestones or the draws that it holds. */
    if (lw_text_equal(decision->audit->command, LW_COMMAND_REALM_MOVE) ||
        lw_ledger_balance(decision, KEYS_LEDGER, opening->crate) < crates_keys_held(opening)) {
        /* A season's reset delivers nothing, so staked money needs a decision of its own. */
        if (opening->progress != NULL && opening->progress->staked_money > 0)
            crates_end_soon(decision, opening, REFUSAL_OPENING_REFUNDED);
        else
            crates_withdraw(decision, opening);
        return;
    }
    const struct crate *crate = crates_find(decision->arena, decision->config, opening->crate);
    if (crate != NULL && count_moved(decision->audit, opening->crate)) {
        crates_copy_milestones(decision, crate, crates_times_opened(opening), opening);
        lw_row_put(decision, OPENING_ROW, opening);
    }
}

static void merge_wins(struct lw_arena *arena, CrateHistory *history, const CrateWins *other)
{
    for (size_t i = 0; i < history->n_wins; i++) {
        CrateWins *wins = history->wins[i];
        if (lw_text_equal(wins->reward, other->reward)) {
            wins->count = (uint32_t)LW_MIN((uint64_t)wins->count + other->count, UINT32_MAX);
            wins->last_won_ms = LW_MAX(wins->last_won_ms, other->last_won_ms);
            return;
        }
    }
    LW_APPEND_COPY(arena, history->wins, history->n_wins, lw_message_clone(arena, other));
}

/* The other history's kept draws are dropped, since they were made under other limits. */
void crates_merge_histories(struct lw_arena *arena, void *into, const void *from)
{
    CrateHistory *history = into;
    const CrateHistory *other = from;
    history->keys_used = lw_saturating_add(history->keys_used, other->keys_used);
    history->last_open_ms = LW_MAX(history->last_open_ms, other->last_open_ms);
    history->pity_misses = LW_MAX(history->pity_misses, other->pity_misses);
    for (size_t i = 0; i < other->n_wins; i++)
        merge_wins(arena, history, other->wins[i]);
    /* A kept draw must not win a reward that the other history has taken to its limit. */
    if (other->n_wins > 0)
        history->n_kept = 0;
}
