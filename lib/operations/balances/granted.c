/*
 * The first query finds the grant. Each later one follows the leads that the one before found: a
 * command that was sent, a grant that waited for a name, a case.
 */
#include "operations/balances/granted.h"

#include <stdlib.h>

#include "audit/event.h"
#include "game/name.h"
#include "operations/balances/changed.h"

#define IMPORT_ORDER_PREFIX "import:" /* Of a row that an import has for a name. */

struct lead {
    struct granted_part part; /* What it is if nothing follows. */
    size_t open; /* How many such are not yet followed. An order may have several lines waiting. */
};

struct search {
    struct lw_arena *arena;
    struct lw_call *call;
    const char *request_id;
    bool any_change;          /* Not only grants. */
    const OrderRecord *order; /* If set, only this order's players count. */
    struct granted *granted;
    const AuditEvent *first_root;
    struct lw_map roots;    /* By worker, subject and command: when the first was decided. */
    struct lw_map credited; /* By worker and subject: the index of its part. */
    struct lw_map leads;    /* For the next pass: by lead_key, a struct lead. */
    struct lw_map ids;      /* Of those leads. */
};

static const char *lead_key(struct lw_arena *arena, enum granted_kind kind, const char *subject,
                            const char *id)
{
    return lw_text_format(arena, "%d %s %s", kind, subject, id);
}

static void add_lead(struct search *search, enum granted_kind kind, const char *worker,
                     const char *subject, const char *id)
{
    struct lw_arena *arena = search->arena;
    struct lw_map_entry *entry =
        lw_map_enter(arena, &search->leads, lead_key(arena, kind, subject, id));
    if (entry->value == NULL)
        entry->value = LW_ALLOC(arena, struct lead, 1);
    struct lead *lead = entry->value;
    lead->part =
        (struct granted_part){.kind = kind, .worker = worker, .subject = subject, .id = id};
    lead->open++;
    lw_map_put(arena, &search->ids, id, id);
}

static void follow_sent(struct search *search, const SentCommand *sent)
{
    add_lead(search, GRANTED_UNDER_WAY, sent->worker, sent->subject, sent->request_id);
}

static bool is_import(const AuditEvent *event)
{
    return lw_text_equal(event->command, "import_balances");
}

static const char *owner_of(struct lw_arena *arena, const AuditEvent *event)
{
    return lw_text_format(arena, "%s %s", event->worker, event->subject);
}

/* A worker takes back each balance of an order once, so all its movements there go in one part. */
static struct granted_part *balances_part(struct search *search, const AuditEvent *event)
{
    struct granted *granted = search->granted;
    struct lw_arena *arena = search->arena;
    struct lw_map_entry *entry = lw_map_enter(arena, &search->credited, owner_of(arena, event));
    if (entry->value == NULL) {
        entry->value = lw_arena_copy(arena, &granted->count, sizeof granted->count);
        LW_APPEND(arena, granted->parts, granted->count,
                  {GRANTED_BALANCES, lw_text_copy(arena, event->worker),
                   lw_text_copy(arena, event->subject), .at_ms = event->decided_at_ms});
    }
    return &granted->parts[*(const size_t *)entry->value];
}

static void add_credit(struct search *search, const AuditEvent *event, Movement *movement)
{
    struct granted_part *part = balances_part(search, event);
    LW_APPEND(search->arena, part->movements, part->movement_count, movement);
}

static void add_change(struct search *search, const AuditEvent *event)
{
    if (event->n_movements == 0 && event->n_debts == 0 && event_fact(event, "shortfall") == NULL)
        return;
    struct granted_part *part = balances_part(search, event);
    if (part->undo == NULL)
        part->undo = LW_NEW(search->arena, UndoChange);
    changed_add_event(search->arena, part->undo, event);
}

static const char *order_of(const AuditEvent *event)
{
    return event->order_id[0] != '\0' ? event->order_id : event->request_id;
}

static void take(struct search *search, const AuditEvent *passing)
{
    struct lw_arena *arena = search->arena;
    /* An import has an event for each of a million players, so these are not kept whole. */
    bool only_balances = search->any_change && passing->n_movements > 0 && passing->n_sent == 0 &&
                         passing->n_delivery_steps == 0 && passing->refusal == NULL;
    const AuditEvent *event = only_balances ? passing : lw_message_clone(arena, passing);
    if (event->refusal != NULL) {
        for (size_t i = 0; i < event->n_case_ids; i++)
            add_lead(search, GRANTED_CASE, "mailbox", event->subject, event->case_ids[i]);
        return;
    }
    if (search->any_change)
        add_change(search, event);
    for (size_t i = 0; !search->any_change && i < event->n_movements; i++)
        if (event->movements[i]->delta > 0)
            add_credit(search, event, event->movements[i]);
    for (size_t i = 0; i < event->n_delivery_steps; i++) {
        const DeliveryStep *step = event->delivery_steps[i];
        if (step->kind == DELIVERY_STEP_KIND_DEPOSITED)
            LW_APPEND(arena, search->granted->parts, search->granted->count,
                      {GRANTED_DELIVERY, event->worker, event->subject, step->delivery_id,
                       .goods = step->goods, .good_count = step->n_goods});
    }
    const Booster *booster = event->boosters != NULL ? event->boosters->changed : NULL;
    if (booster != NULL)
        LW_APPEND(
            arena, search->granted->parts, search->granted->count,
            {GRANTED_BOOSTER, event->worker, event->subject, booster->id, .booster = booster});
    /* What a booster's start sends is only the partitions' copies of it. */
    for (size_t i = 0; booster == NULL && i < event->n_sent; i++)
        follow_sent(search, event->sent[i]);
    if (lw_text_equal(event->outcome, "waiting"))
        add_lead(search, GRANTED_WAITING, event->worker, event->subject, order_of(event));
}

static void note_sender(struct search *search, const AuditEvent *event)
{
    static const int64_t action_ms = INT64_C(60) * 60 * 1000;
    if (search->first_root == NULL) {
        search->first_root = lw_message_clone(search->arena, event);
        search->granted->is_one_action = true;
    }
    const AuditEvent *first = search->first_root;
    bool imports = is_import(event) || lw_text_starts_with(event->order_id, IMPORT_ORDER_PREFIX);
    search->granted->is_one_action &=
        imports || (lw_text_equal(event->actor, first->actor) &&
                    lw_text_equal(event->server_id, first->server_id) &&
                    llabs(event->decided_at_ms - first->decided_at_ms) <= action_ms);
}

/* A receipt that names no lines could expire, so its id may since have been another order's. */
static bool take_root(struct search *search, const AuditEvent *event)
{
    static const int64_t receipt_life_ms = INT64_C(14) * 24 * 60 * 60 * 1000;
    struct lw_arena *arena = search->arena;
    if (is_import(event) && !search->any_change)
        return lw_fail(search->call, LW_FAIL_REFUSED,
                       "The id %s is an import's. `lootworks undo` takes it back.",
                       search->request_id);
    bool counts = event_is_grant(event) ||
                  (search->any_change && (is_import(event) || event_only_moves_balances(event)));
    if (event->refusal != NULL || !counts || lw_text_equal(event->outcome, "taken_before"))
        return true;
    const char *key =
        lw_text_format(arena, "%s %s %s", event->worker, event->subject, event->command);
    const int64_t *first_ms = lw_map_get(&search->roots, key);
    if (first_ms != NULL && *first_ms != 0 && event->decided_at_ms - *first_ms > receipt_life_ms)
        return lw_fail(search->call, LW_FAIL_REFUSED,
                       "The id %s was used for two grants to %s, weeks apart. Choose one with "
                       "--from or --to.",
                       search->request_id, event->subject);
    int64_t at_ms = event->n_order_lines == 0 && !is_import(event) ? event->decided_at_ms : 0;
    note_sender(search, event);
    lw_map_put(arena, &search->roots, key, lw_arena_copy(arena, &at_ms, sizeof at_ms));
    bool is_placed = lw_text_equal(event->command, "place_order");
    search->granted->is_placed_order |= is_placed;
    search->granted->has_other_changes |= !is_placed;
    search->granted->is_online_gift |= lw_text_equal(event->command, "give_to_online");
    search->granted->is_gift |= search->granted->is_online_gift ||
                                lw_text_starts_with(event->request_id, GRANTED_COMPENSATION_PREFIX);
    take(search, event);
    return true;
}

static bool is_of_order(struct lw_arena *arena, const OrderRecord *order, const AuditEvent *event)
{
    bool found = lw_text_equal(event->command, "place_order");
    for (size_t i = 0; !found && i < order->n_parts; i++) {
        const char *name = lw_name_subject(arena, order->parts[i]->name);
        found = lw_text_equal(event->subject, order->parts[i]->player) ||
                (name != NULL && lw_text_equal(event->subject, name));
    }
    return found;
}

/* What a worker passed on is reached from the request that it came from. */
static bool is_root(const struct search *search, const AuditEvent *event)
{
    if (search->order != NULL && !is_of_order(search->arena, search->order, event))
        return false;
    if (event->origin[0] != '\0')
        return lw_text_equal(event->request_id, search->request_id);
    return lw_text_equal(order_of(event), search->request_id) ||
           (search->any_change && lw_text_starts_with(event->order_id, IMPORT_ORDER_PREFIX) &&
            lw_text_equal(event->request_id, search->request_id));
}

/* A player who was between two servers got a gift to everyone online when they arrived. */
static void follow_missed_gifts(struct search *search, const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_sent; i++) {
        const char *order = granted_order_of_sent(event, i);
        if (order != NULL && lw_text_equal(order, search->request_id))
            follow_sent(search, lw_message_clone(search->arena, event->sent[i]));
    }
}

static bool find_roots(struct search *search, const struct audit_query *query)
{
    struct audit_log log = audit_log_open(query);
    bool ok = true;
    for (const AuditEvent *event; ok && (event = audit_log_next(&log)) != NULL;) {
        if (search->order == NULL && lw_text_equal(event->command, "claim_player"))
            follow_missed_gifts(search, event);
        ok = !is_root(search, event) || take_root(search, event);
    }
    if (!lw_audit_close(search->call, &log) || !ok)
        return false;
    return search->roots.count > 0 ||
           lw_fail(search->call, LW_FAIL_NOT_FOUND,
                   "The audit log has no applied %s with the request id '%s'. `lootworks "
                   "trace` shows what else had that id.",
                   search->any_change ? "give, take, set or import" : "grant", search->request_id);
}

static bool reach(const struct lw_map *leads, struct audit_log *log, const AuditEvent *event,
                  enum granted_kind kind, const char *id)
{
    struct lead *lead = lw_map_get(leads, lead_key(&log->arena, kind, event->subject, id));
    if (lead == NULL || lead->open == 0 || !lw_text_equal(lead->part.worker, event->worker))
        return false;
    lead->open--;
    return true;
}

const char *granted_order_of_sent(const AuditEvent *event, size_t number)
{
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, "grant") && number-- == 0)
            return event->facts[i]->value;
    return NULL;
}

static void follow_names(struct search *search, const struct lw_map *leads, struct audit_log *log,
                         const AuditEvent *event)
{
    for (size_t i = 0; i < event->n_sent; i++) {
        const char *order = granted_order_of_sent(event, i);
        if (order != NULL && reach(leads, log, event, GRANTED_WAITING, order))
            follow_sent(search, lw_message_clone(search->arena, event->sent[i]));
    }
}

static bool follow_leads(struct search *search, struct audit_query query)
{
    struct lw_map leads = search->leads, ids = search->ids;
    search->leads = search->ids = (struct lw_map){0};
    query.ids = &ids;
    query.is_repeat = true;
    query.to_ms = 0;
    struct audit_log log = audit_log_open(&query);
    for (const AuditEvent *event; (event = audit_log_next(&log)) != NULL;) {
        if (event->origin[0] != '\0' &&
            reach(&leads, &log, event, GRANTED_UNDER_WAY, event->request_id))
            take(search, event);
        if (event->refusal != NULL)
            continue;
        if (lw_text_equal(event->command, "resolve_case") && event->n_case_ids > 0 &&
            reach(&leads, &log, event, GRANTED_CASE, event->case_ids[0]))
            take(search, event);
        if (!lw_text_equal(event->command, "grant_by_name"))
            follow_names(search, &leads, &log, event);
    }
    for (size_t i = 0; i < leads.count; i++) {
        const struct lead *lead = leads.entries[i].value;
        if (lead->open > 0)
            LW_APPEND(search->arena, search->granted->parts, search->granted->count, lead->part);
    }
    return lw_audit_close(search->call, &log);
}

static bool find(struct lw_call *call, struct audit_query query, const char *request_id,
                 bool any_change, const OrderRecord *order, struct granted *granted)
{
    struct lw_arena *arena = call->arena;
    query.store = call->session->audit;
    *granted = (struct granted){0};
    if (*request_id == '\0')
        return lw_fail(call, LW_FAIL_BAD_INPUT, "The id is empty.");
    struct search search = {.arena = arena,
                            .call = call,
                            .request_id = request_id,
                            .any_change = any_change,
                            .order = order,
                            .granted = granted};
    struct lw_map root = {0};
    lw_map_put(arena, &root, request_id, request_id);
    query.ids = &root;
    bool ok = find_roots(&search, &query);
    while (ok && search.leads.count > 0)
        ok = follow_leads(&search, query);
    return ok;
}

bool granted_find(struct lw_call *call, struct audit_query query, const char *request_id,
                  struct granted *granted)
{
    return find(call, query, request_id, false, NULL, granted);
}

bool granted_find_order(struct lw_call *call, const OrderRecord *order, struct granted *granted)
{
    return find(call, (struct audit_query){0}, order->id, false, order, granted);
}

bool granted_find_change(struct lw_call *call, struct audit_query query, const char *request_id,
                         struct granted *granted)
{
    return find(call, query, request_id, true, NULL, granted);
}
