/* Keys and openings that an import, a revocation or a season changes. */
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
            !lw_text_equal(moved->reason, LW_REASON_SEASON))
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
    if (lw_ledger_balance(decision, KEYS_LEDGER, opening->crate) < crates_keys_held(opening)) {
        crates_withdraw(decision, opening);
        return;
    }
    const struct crate *crate = crates_find(decision->arena, decision->config, opening->crate);
    if (crate != NULL && count_moved(decision->audit, opening->crate)) {
        crates_copy_milestones(decision, crate, crates_times_opened(opening), opening);
        lw_row_put(decision, OPENING_ROW, opening);
    }
}
