/*
 * Applies the seasons and the realm changes that a subject has missed, in the order in which they
 * happened. Each step is a decision of its own, under the realm policy of its time.
 */
#include "base/checked.h"
#include "decision/admin.h"
#include "decision/background.h"

enum {
    ROWS_PER_SWEEP = 500
};

/* The first of the seasons from `first` to `end` that resets the balance, or NULL. */
static const Season *season_taking(const PartitionState *state, size_t first, size_t end,
                                   const Balance *balance)
{
    for (size_t i = first; i < end; i++)
        if (lw_season_resets(state->seasons[i], balance->ledger, balance->id, balance->realm))
            return state->seasons[i];
    return NULL;
}

static void apply_seasons(struct lw_work *work, size_t first)
{
    struct lw_decision *decision = &work->decision;
    const Season *noted = NULL;
    for (size_t i = work->head->n_balances; i > 0; i--) {
        const Balance *balance = work->head->balances[i - 1];
        const Season *season =
            season_taking(lw_partition_state(work), first, work->seasons, balance);
        if (season == NULL)
            continue;
        LW_ASSERT(lw_ledger_set_at(decision, balance, 0, LW_REASON_SEASON) == REFUSAL_NONE);
        if (season != noted)
            lw_audit_fact(decision, "season", "%s", season->name);
        decision->audit->actor = season->actor;
        noted = season;
    }
}

/* Where the run of one realm's seasons ends that starts at `first`. */
static uint32_t end_of_run(const PartitionState *state, uint32_t first, size_t limit)
{
    uint32_t end = first + 1;
    while (end < limit && lw_text_equal(state->seasons[end]->realm, state->seasons[first]->realm))
        end++;
    return end;
}

bool lw_catch_up_is_due(struct lw_work *work)
{
    const Head *head = work->head;
    if (head->realm_changes < work->realm_changes)
        return head->sequence > 0;
    for (size_t i = 0; head->seasons < work->seasons && i < head->n_balances; i++)
        if (season_taking(lw_partition_state(work), head->seasons, work->seasons,
                          head->balances[i]) != NULL)
            return true;
    return false;
}

void lw_catch_up(struct lw_work *begun)
{
    const PartitionState *state = lw_partition_state(begun);
    uint32_t seasons = begun->head->seasons, changes = begun->head->realm_changes;
    while (seasons < state->n_seasons || changes < state->n_realm_changes) {
        const RealmChange *change =
            changes < state->n_realm_changes ? state->realm_changes[changes] : NULL;
        size_t limit = change != NULL ? LW_MIN((size_t)change->after_seasons, state->n_seasons)
                                      : state->n_seasons;
        bool is_season = seasons < limit;
        Header *header = LW_NEW(begun->decision.arena, Header);
        header->subject = begun->decision.header->subject;
        if (is_season)
            header->realm = state->seasons[seasons]->realm;
        struct lw_work work;
        lw_work_open(&work, begun->engine, begun->batch, begun->shard, header,
                     is_season ? "season_reset" : LW_COMMAND_REALM_MOVE);
        uint32_t first = seasons;
        work.seasons = seasons = is_season ? end_of_run(state, first, limit) : seasons;
        work.realm_changes = changes += !is_season;
        if (is_season)
            apply_seasons(&work, first);
        else
            lw_realm_move(&work, change);
        lw_admin_adjusted(&work.decision);
        lw_work_finish(&work, lw_work_did_something(&work));
    }
}

void lw_sweep_start(struct lw_decision *decision, PartitionState *state)
{
    state->sweeping = true;
    state->swept_to = LW_BORROW("");
    state->swept = 0;
    lw_partition_store(decision, state);
    lw_row_wake_at(decision, LW_PARTITION_ROW_NAME, LW_MAX(decision->now_ms, 1));
}

/* Beginning a decision about a subject brings it up to date. Returns whether that changed it. */
static bool look_at(const struct lw_work *sweep, const char *head_key)
{
    struct lw_arena *arena = sweep->decision.arena;
    Header *header = LW_NEW(arena, Header);
    header->subject = lw_arena_copy(arena, head_key, strlen(head_key) - 1);
    size_t events = sweep->batch->outputs.count;
    struct lw_work work;
    lw_work_begin(&work, sweep->engine, sweep->batch, sweep->shard, header, "");
    return sweep->batch->outputs.count != events;
}

lw_verdict lw_sweep(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    struct lw_table *table = &decision->work->shard->table;
    PartitionState state = *lw_partition_state(decision->work);
    struct lw_members found =
        lw_table_range(table, lw_range_of_rows(arena, "", state.swept_to, ROWS_PER_SWEEP));
    const char **heads = LW_ALLOC(arena, const char *, found.count);
    size_t count = 0, passed = 0, allowance = lw_background_decisions(decision->work->shard);
    for (; passed < found.count && count < allowance; passed++) {
        const char *key = lw_index_parse(arena, found.items[passed]).key;
        if (lw_table_key_is_head(key))
            heads[count++] = key;
        state.swept_to = LW_BORROW(key);
    }
    lw_table_load(table, heads, count);
    for (size_t i = 0; i < count; i++)
        state.swept += look_at(decision->work, heads[i]);

    state.sweeping = passed < found.count || found.count == ROWS_PER_SWEEP;
    if (!state.sweeping) {
        state.swept_to = LW_BORROW("");
        lw_audit_outcome(decision, lw_sweep_moves_realms(&state) ? "realms_swept" : "season_swept");
    }
    lw_partition_store(decision, &state);
    lw_row_wake_at(decision, LW_PARTITION_ROW_NAME, state.sweeping ? decision->now_ms : 0);
    return REFUSAL_NONE;
}

bool lw_sweep_moves_realms(const PartitionState *state)
{
    return state->n_realm_changes > 0 &&
           state->realm_changes[state->n_realm_changes - 1]->after_seasons == state->n_seasons;
}
