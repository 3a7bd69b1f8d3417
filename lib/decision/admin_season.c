/*
 * A season starts as one entry in its partition's row, so it takes effect at one point however many
 * subjects there are. Each subject is reset when it is next looked at, and a sweep looks at all.
 */
#include "decision/admin.h"

enum {
    SEASONS_MAX = 1000,
    RESETS_MAX = 256,
    ROWS_PER_SWEEP = 500,
};

static bool resets(const Season *season, const char *ledger, const char *id)
{
    for (size_t i = 0; i < season->n_resets; i++) {
        const LedgerPart *part = season->resets[i];
        if (lw_text_equal(part->ledger, ledger) &&
            (part->id[0] == '\0' || lw_text_equal(part->id, id)))
            return true;
    }
    return false;
}

const Season *lw_season_taking(const PartitionState *state, const Head *head,
                               const Balance *balance)
{
    for (size_t i = head->seasons; i < state->n_seasons; i++)
        if (resets(state->seasons[i], balance->ledger, balance->id))
            return state->seasons[i];
    return NULL;
}

bool lw_season_is_due(struct lw_work *work)
{
    if (work->head->n_balances == 0 || work->head->seasons >= lw_partition_state(work)->n_seasons)
        return false;
    for (size_t i = 0; i < work->head->n_balances; i++)
        if (lw_season_taking(lw_partition_state(work), work->head, work->head->balances[i]) != NULL)
            return true;
    return false;
}

void lw_season_apply(struct lw_work *work)
{
    struct lw_decision *decision = &work->decision;
    const Season *noted = NULL;
    for (size_t i = work->head->n_balances; i > 0; i--) {
        const Balance *balance = work->head->balances[i - 1];
        const Season *season = lw_season_taking(lw_partition_state(work), work->head, balance);
        if (season == NULL)
            continue;
        LW_ASSERT(lw_ledger_set(decision, balance->ledger, balance->id, 0, LW_REASON_SEASON) ==
                  REFUSAL_NONE);
        if (season != noted)
            lw_audit_fact(decision, "season", "%s", season->name);
        decision->audit->actor = season->actor;
        noted = season;
    }
    lw_admin_adjusted(decision);
}

const char *lw_season_index(struct lw_work *work, const char *ledger)
{
    const PartitionState *state = lw_partition_state(work);
    for (size_t number = state->n_seasons; number > 0; number--)
        if (resets(state->seasons[number - 1], ledger, ""))
            return lw_text_format(work->decision.arena, "%s#%zu", ledger, number);
    return ledger;
}

static bool covers(const Season *season, const Season *other)
{
    for (size_t i = 0; i < other->n_resets; i++)
        if (!resets(season, other->resets[i]->ledger, other->resets[i]->id))
            return false;
    return true;
}

static bool same_resets(const Season *season, const StartSeason *start)
{
    const Season asked = {.resets = start->resets, .n_resets = start->n_resets};
    return covers(season, &asked) && covers(&asked, season);
}

/* Also respells the ids, in the caller's copy of the command. */
static lw_verdict check_season(struct lw_decision *decision, StartSeason *start)
{
    if (!lw_subject_is_well_formed(start->name) || start->n_resets == 0 ||
        start->n_resets > RESETS_MAX)
        return lw_refuse(
            decision, REFUSAL_BAD_FIELD,
            "A season has a name of 1 to 100 letters, digits and \"-_.:\", and 1 to %d resets.",
            RESETS_MAX);
    for (size_t i = 0; i < start->n_resets; i++) {
        LedgerPart *part = start->resets[i];
        const struct lw_ledger *ledger;
        LW_TRY(lw_admin_ledger(decision, part->ledger, &ledger));
        const char *id = part->id;
        if (id[0] != '\0' && ledger->admit == NULL)
            return lw_refuse(decision, REFUSAL_BAD_FIELD, "The ledger '%s' takes no id.",
                             ledger->name);
        /* Only where it enters: every partition must agree, whatever config its owner has. */
        if (id[0] != '\0' && !decision->work->input->internal)
            LW_TRY(ledger->admit(decision, &id, 0));
        part->id = LW_BORROW(id);
    }
    return REFUSAL_NONE;
}

lw_verdict lw_admin_start_season(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    StartSeason *start = lw_message_clone(arena, LW_COMMAND(decision, StartSeason));
    decision->body = &start->base;
    decision->work->dry_run |= start->dry_run;
    LW_TRY(check_season(decision, start));
    PartitionState state = *lw_partition_state(decision->work);
    for (size_t i = 0; i < state.n_seasons; i++) {
        if (!lw_text_equal(state.seasons[i]->name, start->name))
            continue;
        if (!same_resets(state.seasons[i], start))
            return lw_refuse(decision, REFUSAL_ID_REUSED,
                             "The season '%s' has started, with other resets.", start->name);
        return lw_admin_get_partition(decision);
    }
    if (state.n_seasons == SEASONS_MAX)
        return lw_refuse(decision, REFUSAL_OVERFLOW, "A worker has at most %d seasons.",
                         SEASONS_MAX);
    LW_TRY(lw_admin_begin_change(decision, start->reason, true, start->dry_run));
    lw_audit_fact(decision, "season", "%s", start->name);

    Season *season = LW_NEW(arena, Season);
    season->name = start->name;
    season->resets = start->resets;
    season->n_resets = start->n_resets;
    season->actor = decision->header->actor;
    LW_APPEND_COPY(arena, state.seasons, state.n_seasons, season);
    if (lw_partition_pass_on(decision)) {
        lw_reply(decision, lw_message_clone(arena, &state));
        return REFUSAL_NONE;
    }
    season->started_at_ms = decision->now_ms;
    state.sweeping = true;
    state.swept_to = LW_BORROW("");
    state.swept = 0;
    lw_partition_store(decision, &state);
    lw_row_wake_at(decision, LW_PARTITION_ROW_NAME, decision->now_ms);
    lw_audit_outcome(decision, "season_started");
    return REFUSAL_NONE;
}

/* Beginning a decision about a subject is what resets it. Returns whether it did. */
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

lw_verdict lw_season_sweep(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    struct lw_table *table = &decision->work->shard->table;
    PartitionState state = *lw_partition_state(decision->work);
    struct lw_members found =
        lw_table_range(table, lw_range_of_rows(arena, "", state.swept_to, ROWS_PER_SWEEP));
    const char **heads = LW_ALLOC(arena, const char *, found.count);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        const char *key = lw_index_parse(arena, found.items[i]).key;
        if (key[strcspn(key, "/") + 1] == '\0')
            heads[count++] = key;
        state.swept_to = LW_BORROW(key);
    }
    lw_table_load(table, heads, count);
    for (size_t i = 0; i < count; i++)
        state.swept += look_at(decision->work, heads[i]);

    state.sweeping = found.count == ROWS_PER_SWEEP;
    if (!state.sweeping) {
        state.swept_to = LW_BORROW("");
        lw_audit_outcome(decision, "season_swept");
    }
    lw_partition_store(decision, &state);
    lw_row_wake_at(decision, LW_PARTITION_ROW_NAME, state.sweeping ? decision->now_ms : 0);
    return REFUSAL_NONE;
}
