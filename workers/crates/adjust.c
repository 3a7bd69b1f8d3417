/* Keys and openings that an import, a revocation, a season, a split or a merge changes. */
#include "decision/realm.h"
#include "proto/admin.h"
#include "workers/crates/rules.h"

/* A season can be undone for 30 days, and an undo that was interrupted may be finished later. */
#define RESET_KEPT_MS (INT64_C(90) * 24 * 60 * 60 * 1000)

static bool count_moved(const AuditEvent *audit, const char *crate)
{
    for (size_t i = 0; i < audit->n_movements; i++)
        if (lw_text_equal(audit->movements[i]->ledger, OPENINGS_LEDGER) &&
            lw_text_equal(audit->movements[i]->id, crate))
            return true;
    return false;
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

/* The cooldown stays, so that a season gives no early opening. The next draw ends the kept ones. */
static void reset_history(struct lw_decision *decision, CrateHistory *history)
{
    if (history->keys_used == 0 && history->pity_misses == 0 && history->n_wins == 0)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < history->n_resets; i++)
        if (history->resets[i]->at_ms > decision->now_ms - RESET_KEPT_MS)
            history->resets[kept++] = history->resets[i];
    history->n_resets = kept;
    CrateSeasonReset *reset = LW_NEW(decision->arena, CrateSeasonReset);
    reset->at_ms = decision->now_ms;
    reset->keys_used = history->keys_used;
    reset->pity_misses = history->pity_misses;
    reset->wins = history->wins;
    reset->n_wins = history->n_wins;
    LW_APPEND_COPY(decision->arena, history->resets, history->n_resets, reset);
    history->keys_used = 0;
    history->pity_misses = 0;
    history->n_wins = 0;
}

/* Adds back what the reset at that time took, on top of what the player has done since. */
static void restore_history(struct lw_arena *arena, CrateHistory *history, int64_t reset_at_ms)
{
    size_t kept = 0;
    for (size_t i = 0; i < history->n_resets; i++) {
        CrateSeasonReset *reset = history->resets[i];
        if (reset->at_ms != reset_at_ms) {
            history->resets[kept++] = reset;
            continue;
        }
        history->keys_used = lw_saturating_add(history->keys_used, reset->keys_used);
        history->pity_misses =
            (uint32_t)LW_MIN((uint64_t)history->pity_misses + reset->pity_misses, UINT32_MAX);
        for (size_t at = 0; at < reset->n_wins; at++)
            merge_wins(arena, history, reset->wins[at]);
        /* A kept draw must not win a reward that is now at its limit. */
        if (reset->n_wins > 0)
            history->n_kept = 0;
    }
    history->n_resets = kept;
}

static void follow_seasons(struct lw_decision *decision)
{
    const UndoChange *undo =
        decision->body != NULL && decision->body->descriptor == LW_DESCRIPTOR(UndoChange)
            ? LW_COMMAND(decision, UndoChange)
            : NULL;
    bool undoes_season = undo != NULL && undo->of_season[0] != '\0';
    for (size_t i = 0; i < decision->audit->n_movements; i++) {
        const Movement *moved = decision->audit->movements[i];
        if (!lw_text_equal(moved->ledger, OPENINGS_LEDGER) ||
            !(undoes_season || lw_text_equal(moved->reason, LW_REASON_SEASON)) ||
            (moved->realm[0] != '\0' && !lw_text_equal(moved->realm, decision->realm)))
            continue;
        const char *row = crates_history_row(decision->arena, moved->id);
        CrateHistory *history = LW_ROW(decision, CrateHistory, row);
        if (history == NULL)
            continue;
        if (undoes_season)
            restore_history(decision->arena, history, undo->changed_at_ms);
        else
            reset_history(decision, history);
        lw_row_put(decision, row, history);
    }
}

/* A reservation shields no key, or a player could carry keys over a season by holding one open. */
void crates_adjusted(struct lw_decision *decision)
{
    follow_seasons(decision);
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
    for (size_t i = 0; i < other->n_resets; i++)
        LW_APPEND_COPY(arena, history->resets, history->n_resets,
                       lw_message_clone(arena, other->resets[i]));
    /* A kept draw must not win a reward that the other history has taken to its limit. */
    if (other->n_wins > 0)
        history->n_kept = 0;
}
