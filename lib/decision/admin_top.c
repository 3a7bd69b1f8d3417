/*
 * A partition's largest balances, from its leaderboards. Release 0.1.0 ranked fewer ledgers, so a
 * partition that it has written must first rank its heads again.
 */
#include <stdlib.h>

#include "decision/admin.h"
#include "decision/background.h"

enum {
    /* A pass that has made no step for this long was cut off, and another may start. */
    PASS_SILENT_MAX_MS = 60 * 1000,
};

static void add_top(struct lw_decision *decision, const GetTopBalances *get, const char *realm,
                    TopBalances *top)
{
    const char *index = lw_season_index(decision->work, get->ledger, realm);
    struct lw_page page = lw_index_read(decision, index, LW_THIS_PARTITION, "", get->limit);
    for (size_t i = 0; i < page.count; i++) {
        TopBalance *entry = LW_NEW(decision->arena, TopBalance);
        entry->subject = LW_BORROW(page.entries[i].subject);
        entry->realm = LW_BORROW(realm);
        entry->amount = page.entries[i].score;
        LW_APPEND(decision->arena, top->entries, top->n_entries, entry);
    }
}

static bool is_separate(const PartitionState *state, const struct lw_ledger *ledger)
{
    for (size_t i = 0; i < state->n_separate; i++)
        if (lw_text_equal(state->separate[i], lw_ledger_separable(ledger)))
            return true;
    return false;
}

static int by_amount(const void *left, const void *right)
{
    const TopBalance *a = *(const TopBalance *const *)left, *b = *(const TopBalance *const *)right;
    if (a->amount != b->amount)
        return a->amount > b->amount ? -1 : 1;
    int order = strcmp(a->subject, b->subject);
    return order != 0 ? order : strcmp(a->realm, b->realm);
}

lw_verdict lw_admin_get_top(struct lw_decision *decision)
{
    const GetTopBalances *get = LW_COMMAND(decision, GetTopBalances);
    const struct lw_ledger *ledger = lw_worker_ledger(decision->worker, get->ledger);
    if (ledger == NULL || !ledger->ranked)
        return lw_refuse(decision, REFUSAL_BAD_FIELD, "This worker does not rank that ledger.");
    if (get->limit == 0 || get->limit > LW_PAGE_MAX_ROWS)
        return lw_refuse(decision, REFUSAL_BAD_AMOUNT, "Ask for 1 to %d balances.",
                         LW_PAGE_MAX_ROWS);
    const PartitionState *state = lw_partition_state(decision->work);
    TopBalances *top = LW_REPLY(decision, TopBalances);
    top->needs_ranking = !decision->work->shard->progress.heads_ranked;
    top->complete =
        !top->needs_ranking && !state->sweeping && !decision->work->shard->heads_pending;
    if (!top->complete)
        return REFUSAL_NONE;
    if (!is_separate(state, ledger)) {
        add_top(decision, get, "", top);
        return REFUSAL_NONE;
    }
    for (size_t i = 0; i < state->n_realms; i++)
        if (get->realm[0] == '\0' || lw_text_equal_any_case(get->realm, state->realms[i]))
            add_top(decision, get, state->realms[i], top);
    if (top->n_entries > get->limit) {
        qsort(top->entries, top->n_entries, sizeof(TopBalance *), by_amount);
        top->n_entries = get->limit;
    }
    return REFUSAL_NONE;
}

/* Only the head's scores change, so its subject gets no audit event for this. */
static void rank(const struct lw_work *pass, const char *head_key)
{
    struct lw_arena *arena = pass->decision.arena;
    struct lw_table *table = &pass->shard->table;
    Header *header = LW_NEW(arena, Header);
    header->subject = lw_arena_copy(arena, head_key, strlen(head_key) - 1);
    struct lw_work work;
    lw_work_begin(&work, pass->engine, pass->batch, pass->shard, header, "");
    Row *row = lw_slot_draft(table, work.head_slot);
    size_t scores = row->n_scores;
    lw_ledger_rank(&work, row);
    if (row->n_scores != scores)
        lw_slot_put(table, work.head_slot, row);
}

lw_verdict lw_admin_rank_balances(struct lw_decision *decision)
{
    struct lw_arena *arena = decision->arena;
    struct lw_work *work = decision->work;
    Progress *progress = &work->shard->progress;
    bool is_step = work->input->internal;
    bool is_running = progress->ranking_at_ms != 0 &&
                      decision->now_ms - progress->ranking_at_ms < PASS_SILENT_MAX_MS;
    /* An older worker forgets `ranking_at_ms`, and may have rewritten heads behind the pass. */
    if (progress->heads_ranked || work->dry_run ||
        (is_step ? progress->ranking_at_ms == 0 : is_running))
        return REFUSAL_NONE;
    const char *after = is_step ? LW_COMMAND(decision, RankBalances)->after : "";
    size_t allowance = lw_background_decisions(work->shard);
    struct lw_members found =
        lw_table_range(&work->shard->table, lw_range_of_rows(arena, "", after, allowance));
    const char **heads = LW_ALLOC(arena, const char *, found.count);
    size_t count = 0;
    for (size_t i = 0; i < found.count; i++) {
        after = lw_index_parse(arena, found.items[i]).key;
        if (lw_table_key_is_head(after) && after[0] != '$')
            heads[count++] = after;
    }
    lw_table_load(&work->shard->table, heads, count);
    for (size_t i = 0; i < count; i++)
        rank(work, heads[i]);
    progress->heads_ranked = found.count < allowance;
    progress->ranking_at_ms = progress->heads_ranked ? 0 : decision->now_ms;
    if (progress->heads_ranked) {
        lw_audit_outcome(decision, "ranked");
        return REFUSAL_NONE;
    }
    RankBalances *next = LW_NEW(arena, RankBalances);
    next->after = LW_BORROW(after);
    lw_send(decision, decision->worker->contract, decision->subject, next);
    return REFUSAL_NONE;
}
