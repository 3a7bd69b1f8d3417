/* Asks the leaderboards, or else scans the state. Keeps up to twice the limit in memory, and drops
 * the smaller half whenever that fills. */
#include "operations/balances/top.h"

#include <stdlib.h>

#include "base/checked.h"
#include "operations/state/scan.h"

struct search {
    struct lw_call *call;
    const LedgerPart *part;
    size_t limit;
    struct lw_top *top;
    int64_t least; /* No smaller amount can be among the top. */
};

static int by_amount(const void *a, const void *b)
{
    const struct lw_top_entry *first = a, *second = b;
    if (first->amount != second->amount)
        return first->amount > second->amount ? -1 : 1;
    int order = strcmp(first->player, second->player);
    return order != 0 ? order : strcmp(first->realm, second->realm);
}

static void keep_largest(struct search *search)
{
    struct lw_top *top = search->top;
    qsort(top->entries, top->count, sizeof *top->entries, by_amount);
    top->count = LW_MIN(top->count, search->limit);
    if (top->count == search->limit)
        search->least = top->entries[top->count - 1].amount;
}

static void add(struct search *search, struct lw_top_entry entry)
{
    search->top->entries[search->top->count++] = entry;
    if (search->top->count == 2 * search->limit)
        keep_largest(search);
}

static bool visit(void *context, const struct scan_row *row)
{
    struct search *search = context;
    struct lw_call *call = search->call;
    const Head *head = scan_head(row);
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        if (balance->amount < search->least ||
            !lw_text_equal(balance->ledger, search->part->ledger) ||
            !lw_text_equal_any_case(balance->id, search->part->id) ||
            (call->realm != NULL && balance->realm[0] != '\0' &&
             !lw_text_equal_any_case(balance->realm, call->realm)))
            continue;
        add(search,
            (struct lw_top_entry){lw_text_copy(call->arena, row->subject),
                                  lw_text_copy(call->arena, balance->realm), balance->amount});
    }
    return true;
}

/* Adds nothing unless every partition has a complete answer. It never fails the call. */
static bool read_leaderboards(struct search *search, const char *worker)
{
    const struct lw_call *call = search->call;
    struct lw_call aside = {.session = call->session,
                            .arena = call->arena,
                            .actor = call->actor,
                            .timeout_ms = LW_PEEK_TIMEOUT_MS};
    struct lw_names partitions;
    if (!lw_partition_subjects(&aside, worker, &partitions))
        return false;
    GetTopBalances *get = LW_NEW(call->arena, GetTopBalances);
    get->ledger = search->part->ledger;
    get->limit = (uint32_t)LW_MIN(search->limit, (size_t)UINT32_MAX);
    get->realm = LW_BORROW(call->realm != NULL ? call->realm : "");
    struct lw_request *requests = LW_ALLOC(call->arena, struct lw_request, partitions.count);
    for (size_t i = 0; i < partitions.count; i++)
        requests[i] = (struct lw_request){worker, partitions.items[i], get, .fresh_id = true};
    if (!lw_ask_all(&aside, requests, partitions.count) ||
        !lw_all_applied(&aside, requests, partitions.count))
        return false;
    bool complete = true;
    for (size_t i = 0; i < partitions.count; i++) {
        const TopBalances *answer = requests[i].result;
        complete &= answer->complete;
        if (answer->needs_ranking)
            (void)lw_post(&aside, &(struct lw_request){worker, partitions.items[i],
                                                       LW_NEW(call->arena, RankBalances),
                                                       .fresh_id = true});
    }
    for (size_t i = 0; complete && i < partitions.count; i++) {
        const TopBalances *answer = requests[i].result;
        for (size_t j = 0; j < answer->n_entries; j++) {
            const TopBalance *entry = answer->entries[j];
            add(search, (struct lw_top_entry){entry->subject, entry->realm, entry->amount});
        }
    }
    return complete;
}

bool lw_top(struct lw_call *call, const char *balance, size_t limit, struct lw_top *top)
{
    LW_ASSERT(limit > 0);
    *top = (struct lw_top){LW_ALLOC(call->arena, struct lw_top_entry, 2 * limit), 0};
    LedgerPart *part;
    const struct lw_worker *worker;
    if (!lw_ledger_part_parse(call, balance, &part, &worker))
        return false;
    struct search search = {call, part, limit, top, 0};
    const char *name = worker->contract->name;
    bool is_ranked = part->id[0] == '\0' && lw_worker_ledger(worker, part->ledger)->ranked;
    if (!(is_ranked && read_leaderboards(&search, name)) &&
        !scan_rows(call, &(struct scan){name, NULL, scan_wants_heads, visit, &search}))
        return false;
    keep_largest(&search);
    return true;
}
