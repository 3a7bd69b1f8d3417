/* Reads the log twice: first for the grants that were passed on, then for all that were paid. */
#include "operations/balances/old_orders.h"

#include "audit/event.h"
#include "operations/balances/granted.h"
#include "operations/workers.h"

enum {
    BATCH_MAX_ORDERS = 1000
};

struct walk {
    struct lw_call *call;
    struct lw_map passed_on; /* By the id of a worker's command: its order's id. */
    struct lw_arena arena;   /* Of the batch. */
    struct lw_request *batch;
    size_t batch_count;
    uint64_t receipts;
};

static bool note_passed_on(struct walk *walk, const AuditEvent *event)
{
    struct lw_arena *arena = walk->call->arena;
    for (size_t i = 0; event->n_order_lines == 0 && i < event->n_sent; i++) {
        const char *order = lw_text_equal(event->command, "give_keys_to_many")
                                ? event->request_id
                                : granted_order_of_sent(event, i);
        if (order != NULL)
            lw_map_put(arena, &walk->passed_on, lw_text_copy(arena, event->sent[i]->request_id),
                       lw_text_copy(arena, order));
    }
    return true;
}

/* NULL unless the event is a grant that may have left no lasting receipt under its order's id. */
static const char *unremembered_order(const struct walk *walk, const AuditEvent *event)
{
    if (event->order_id[0] != '\0' || !event_is_grant(event))
        return NULL;
    if (event->origin[0] != '\0')
        return lw_map_get(&walk->passed_on, event->request_id);
    /* Each player of a grant to many is remembered by the command that reached them. */
    bool paid = event->refusal == NULL && !lw_text_equal(event->command, "give_keys_to_many");
    return paid && event->n_order_lines == 0 ? event->request_id : NULL;
}

static bool flush(struct walk *walk)
{
    bool ok = lw_ask_all_in(walk->call, &walk->arena, walk->batch, walk->batch_count) &&
              lw_all_applied(walk->call, walk->batch, walk->batch_count);
    lw_arena_reset(&walk->arena);
    walk->batch = NULL;
    walk->batch_count = 0;
    return ok;
}

static bool close_order(struct walk *walk, const AuditEvent *event)
{
    const char *order = unremembered_order(walk, event);
    if (order == NULL)
        return true;
    struct lw_arena *arena = &walk->arena;
    CloseOrder *close = LW_NEW(arena, CloseOrder);
    close->order_id = lw_text_copy(arena, order);
    close->command = lw_text_copy(arena, event->command);
    close->paid_at_ms = event->decided_at_ms;
    LW_APPEND(arena, walk->batch, walk->batch_count,
              {.worker = lw_text_copy(arena, event->worker),
               .subject = lw_text_copy(arena, event->subject),
               .body = close,
               .request_id = lw_call_request_id(walk->call)});
    walk->receipts++;
    return walk->batch_count < BATCH_MAX_ORDERS || flush(walk);
}

static bool read_log(struct walk *walk, const struct audit_query *query,
                     bool (*take)(struct walk *, const AuditEvent *))
{
    struct audit_log log = audit_log_open(query);
    bool ok = true;
    for (const AuditEvent *event; ok && (event = audit_log_next(&log)) != NULL;)
        ok = take(walk, event);
    return lw_audit_close(walk->call, &log) && ok;
}

bool lw_orders_remember(struct lw_call *call, struct audit_query log, uint64_t *receipts)
{
    log.store = call->session->audit;
    log.will_read_again = true;
    struct walk walk = {.call = call};
    bool ok =
        read_log(&walk, &log, note_passed_on) && read_log(&walk, &log, close_order) && flush(&walk);
    lw_arena_deinit(&walk.arena);
    *receipts = walk.receipts;
    return ok;
}
