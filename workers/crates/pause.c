/*
 * Pausing one crate. Each partition keeps its own list of paused crates. A pause goes through the
 * same log as its players' commands, so every opening is clearly before or after it, and a new
 * owner of the partition knows of it.
 */
#include "workers/crates/rules.h"

enum {
    PAUSES_MAX = 2000,
};

/* The position in the list, or its length. */
static size_t find(const CratePauses *pauses, const char *id)
{
    size_t at = 0;
    while (at < pauses->n_crates && !lw_text_equal(pauses->crates[at], id))
        at++;
    return at;
}

static CratePauses *pauses_here(struct lw_decision *decision)
{
    CratePauses *pauses = LW_PARTITION_ROW(decision, CratePauses, PAUSES_ROW);
    return pauses != NULL ? pauses : LW_NEW(decision->arena, CratePauses);
}

bool crates_is_paused(struct lw_decision *decision, const char *id)
{
    const CratePauses *pauses = pauses_here(decision);
    return find(pauses, id) < pauses->n_crates;
}

lw_verdict crates_pause(struct lw_decision *decision)
{
    const PauseCrate *pause = LW_COMMAND(decision, PauseCrate);
    const struct crate *crate;
    LW_TRY(crates_known(decision, pause->crate, &crate));
    CratePauses *pauses = pauses_here(decision);
    if (find(pauses, crate->id) == pauses->n_crates) {
        if (pauses->n_crates == PAUSES_MAX)
            return lw_refuse(decision, REFUSAL_TOO_LARGE, "%d crates are paused already.",
                             PAUSES_MAX);
        LW_APPEND_COPY(decision->arena, pauses->crates, pauses->n_crates, LW_BORROW(crate->id));
        lw_row_put(decision, PAUSES_ROW, pauses);
    }
    lw_audit_outcome(decision, "paused");
    lw_audit_fact(decision, "crate", "%s", crate->id);
    lw_audit_fact(decision, "reason", "%s", pause->reason);
    return REFUSAL_NONE;
}

/* A paused crate can be resumed even if its file is gone. */
lw_verdict crates_resume(struct lw_decision *decision)
{
    const ResumeCrate *resume = LW_COMMAND(decision, ResumeCrate);
    const char *id = lw_text_caseless(decision->arena, resume->crate);
    CratePauses *pauses = pauses_here(decision);
    size_t at = find(pauses, id);
    if (at < pauses->n_crates) {
        pauses->crates[at] = pauses->crates[--pauses->n_crates];
        lw_row_put(decision, PAUSES_ROW, pauses);
    } else {
        const struct crate *crate;
        LW_TRY(crates_known(decision, resume->crate, &crate));
    }
    lw_audit_outcome(decision, "resumed");
    lw_audit_fact(decision, "crate", "%s", id);
    lw_audit_fact(decision, "reason", "%s", resume->reason);
    return REFUSAL_NONE;
}
