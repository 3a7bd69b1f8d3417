/* Counts what is gone of each reward: its wins, less what staff have added. */
#include "operations/backup/stock.h"

#include <stdlib.h>

#include "audit/event.h"
#include "base/checked.h"
#include "game/stock.h"
#include "operations/ask.h"
#include "operations/crate_stock.h"
#include "proto/admin.h"

#define SUBJECT_PREFIX "stock:"

struct crate_stock {
    struct lw_map gone; /* An int64_t for each reward. */
    bool changed;       /* Since the backup. */
};

static struct crate_stock *add_gone(struct lw_arena *arena, struct lw_map *stocks,
                                    const char *crate, const char *reward, int64_t amount)
{
    struct lw_map_entry *of_crate = lw_map_enter(arena, stocks, crate);
    if (of_crate->value == NULL)
        of_crate->value = LW_ALLOC(arena, struct crate_stock, 1);
    struct crate_stock *stock = of_crate->value;
    struct lw_map_entry *of_reward = lw_map_enter(arena, &stock->gone, reward);
    if (of_reward->value == NULL)
        of_reward->value = LW_ALLOC(arena, int64_t, 1);
    int64_t *gone = of_reward->value;
    *gone = lw_saturating_add(*gone, amount);
    return stock;
}

void stock_note_entry(struct lw_arena *arena, struct lw_map *stocks, const BackupEntry *entry)
{
    if (entry->topic != BACKUP_TOPIC_STATE || entry->key.len <= strlen(SUBJECT_PREFIX) ||
        memcmp(entry->key.data, SUBJECT_PREFIX, strlen(SUBJECT_PREFIX)) != 0)
        return;
    const char *name = strchr(lw_arena_copy(arena, entry->key.data, entry->key.len), '/');
    if (name == NULL || !lw_text_starts_with(name, "/stock/"))
        return;
    const Row *row = LW_UNPACK(arena, Row, lw_message_bytes(entry->value));
    const StockCounts *counts =
        row != NULL ? LW_UNPACK(arena, StockCounts, lw_message_bytes(row->value)) : NULL;
    for (size_t i = 0; counts != NULL && i < counts->n_counts; i++)
        add_gone(arena, stocks, counts->crate, counts->counts[i]->reward,
                 lw_saturating_add(counts->counts[i]->won, -counts->counts[i]->added));
}

/* The facts' formats are in docs/crate-events.md. */
void stock_note_event(struct lw_arena *arena, struct lw_map *stocks, const AuditEvent *event)
{
    const char *crate = event_fact(event, "crate"), *added = event_fact(event, "amount");
    if (!lw_text_starts_with(event->subject, SUBJECT_PREFIX) || event->refusal != NULL ||
        crate == NULL)
        return;
    for (size_t i = 0; i < event->n_facts; i++) {
        const Fact *fact = event->facts[i];
        if (lw_text_equal(fact->name, "granted")) {
            const char *reward = fact->value;
            for (int term = 0; term < 2; term++) {
                reward += strcspn(reward, " ");
                reward += *reward == ' ';
            }
            add_gone(arena, stocks, crate, reward, 1)->changed = true;
        } else if (lw_text_equal(fact->name, "stock")) {
            /* A restock has an amount, and a return has one fact for each unit. */
            int64_t amount = added != NULL ? strtoll(added, NULL, 10) : 1;
            add_gone(arena, stocks, crate, fact->value, -amount)->changed = true;
        }
    }
}

static bool settle_reward(struct lw_call *call, const char *subject, const RewardStock *now,
                          const int64_t *gone)
{
    if (gone == NULL || now->limit == 0)
        return true;
    RestockReward *restock = LW_NEW(call->arena, RestockReward);
    restock->crate = now->crate;
    restock->reward = now->reward;
    restock->amount = LW_MAX(lw_saturating_add(now->limit, -*gone), 0) - now->left;
    return restock->amount == 0 ||
           lw_ask(call,
                  &(struct lw_request){.subject = subject, .body = restock, .fresh_id = true});
}

/* An empty RestoreBalances marks the crate as done, so a later run leaves new wins alone. */
static bool settle_crate(struct lw_call *call, const char *crate, const struct crate_stock *stock,
                         const char *id)
{
    const char *subject = lw_stock_subject(call->arena, crate);
    GetCrateStock *get = LW_NEW(call->arena, GetCrateStock);
    get->crate = LW_BORROW(crate);
    const char *worker =
        lw_session_worker_taking(call->session, get->base.descriptor)->contract->name;
    struct lw_request query = {worker, subject, get, .fresh_id = true};
    struct lw_request mark = {worker, subject, LW_NEW(call->arena, RestoreBalances),
                              .request_id = id, .dry_run = true};
    if (!lw_ask(call, &mark) || !lw_ask_all(call, &query, 1))
        return false;
    if (mark.header->repeated || lw_refused_as(&query, "UNKNOWN_CRATE"))
        return true;
    if (!lw_all_applied(call, &query, 1))
        return false;
    const CrateStock *now = query.result;
    for (size_t i = 0; i < now->n_rewards; i++)
        if (!settle_reward(call, subject, now->rewards[i],
                           lw_map_get(&stock->gone, now->rewards[i]->reward)))
            return false;
    mark.dry_run = false;
    return lw_ask(call, &mark);
}

bool stock_settle(struct lw_call *call, const struct lw_map *stocks, const char *id)
{
    for (size_t i = 0; i < stocks->count; i++) {
        const struct crate_stock *stock = stocks->entries[i].value;
        if (stock->changed && !settle_crate(call, stocks->entries[i].key, stock, id))
            return false;
    }
    return true;
}
