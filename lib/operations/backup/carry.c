/* Every step here is safe to repeat while no game server runs, so one mark covers a whole stage. */
#include "operations/backup/carry.h"
#include "operations/crate_stock.h"

#include "audit/event.h"
#include "decision/rows.h"
#include "game/player.h"
#include "operations/cluster/pause.h"
#include "operations/mailbox/cases.h"
#include "operations/players/erase.h"
#include "operations/state/scan.h"

enum {
    COMMAND_ROWS_BYTES = 32 * 1024 /* A command takes no further row once it has this much. */
};

struct carry {
    struct lw_call call; /* With random request ids. */
    const struct aftermath *aftermath;
    const char *id;
    struct lw_reconciled *done;
    const Case **cases; /* Those that are open in the restored cluster. */
    size_t case_count;
    struct lw_request *requests; /* Not sent yet. */
    size_t request_count;
};

static struct lw_call *next_call(struct carry *carry)
{
    carry->call.request_id = NULL;
    return &carry->call;
}

static bool send_requests(struct carry *carry)
{
    struct lw_request *requests = carry->requests;
    size_t count = carry->request_count;
    carry->requests = NULL;
    carry->request_count = 0;
    return lw_ask_all(&carry->call, requests, count) &&
           lw_all_applied(&carry->call, requests, count);
}

static void plan_rows(struct carry *carry, const struct aftermath_subject *known,
                      const struct lw_map *rows)
{
    struct lw_arena *arena = carry->call.arena;
    RestoreRows *restore = NULL;
    size_t bytes = 0;
    for (size_t i = 0; i < rows->count; i++) {
        LoggedRow *row = rows->entries[i].value;
        if (restore == NULL || bytes >= COMMAND_ROWS_BYTES || restore->n_rows == LW_PAGE_MAX_ROWS) {
            restore = LW_NEW(arena, RestoreRows);
            bytes = 0;
            LW_APPEND(arena, carry->requests, carry->request_count,
                      {known->worker, known->subject, restore, .fresh_id = true});
        }
        LW_APPEND(arena, restore->rows, restore->n_rows, row);
        bytes += lw_message_size(row);
    }
}

static bool start_season(struct carry *carry, const AuditEvent *event)
{
    struct lw_call *call = next_call(carry);
    StartSeason *start = LW_NEW(call->arena, StartSeason);
    start->reason = RECONCILE_REASON;
    for (size_t i = 0; i < event->n_facts; i++) {
        const Fact *fact = event->facts[i];
        LedgerPart *part;
        const struct lw_worker *worker;
        if (lw_text_equal(fact->name, "season"))
            start->name = fact->value;
        if (!lw_text_equal(fact->name, "reset"))
            continue;
        if (!lw_ledger_part_parse(call, fact->value, &part, &worker))
            return false;
        LW_APPEND(call->arena, start->resets, start->n_resets, part);
    }
    uint64_t swept;
    carry->done->seasons++;
    /* Release 0.1.0 did not log what a season resets. The balances are set all the same. */
    return start->n_resets == 0 ||
           (lw_apply(call, &(struct lw_request){event->worker, LW_FIRST_PARTITION, start,
                                                .realm = event->realm}) &&
            lw_await_sweep(call, event->worker, &swept));
}

static bool may_be_case(void *context, const char *key)
{
    (void)context;
    return strstr(key, "/case/") != NULL;
}

static bool note_case(void *context, const struct scan_row *row)
{
    struct carry *carry = context;
    const Case *open = aftermath_case_in(carry->call.arena, row->worker, row->name, row->row);
    if (open != NULL)
        LW_APPEND(carry->call.arena, carry->cases, carry->case_count, open);
    return true;
}

static bool list_cases(struct carry *carry)
{
    return scan_rows(&carry->call, &(struct scan){"mailbox", .wants = may_be_case,
                                                  .visit = note_case, .context = carry});
}

/* Both clusters decide the commands that waited at the backup, and may give one case two ids. */
static bool is_same_case(const Case *restored, const struct aftermath_case *old)
{
    return lw_text_equal(restored->case_id, old->case_id) ||
           (old->last != NULL && restored->request_id[0] != '\0' &&
            lw_text_equal(restored->request_id, old->last->request_id) &&
            lw_text_equal(restored->subject, old->last->subject) &&
            lw_text_equal(restored->worker, old->last->worker));
}

/* A case about a delivery is settled with the delivery, unless it stands in an erasure's way. */
static bool was_closed(const struct aftermath *aftermath, const Case *restored)
{
    if (lw_map_get(&aftermath->erased, restored->subject) != NULL)
        return true;
    bool closed = false;
    for (size_t i = 0; restored->kind != CASE_KIND_DELIVERY && i < aftermath->cases.count; i++) {
        const struct aftermath_case *old = aftermath->cases.entries[i].value;
        if (is_same_case(restored, old) && old->is_open)
            return false;
        closed |= is_same_case(restored, old);
    }
    return closed;
}

static bool close_cases(struct carry *carry)
{
    bool ok = list_cases(carry);
    for (size_t i = 0; ok && i < carry->case_count; i++) {
        if (!was_closed(carry->aftermath, carry->cases[i]))
            continue;
        carry->done->closed_cases++;
        ok = lw_case_resolve(
            next_call(carry),
            (struct lw_resolution){carry->cases[i]->case_id, .resolution = CASE_RESOLUTION_DISCARD},
            &(struct lw_request){0});
    }
    return ok;
}

static void plan_case(struct carry *carry, const Case *old)
{
    struct lw_arena *arena = carry->call.arena;
    OpenCase *open = LW_NEW(arena, OpenCase);
    open->worker = old->worker;
    open->request_id = old->request_id;
    open->cause = lw_message_clone(arena, old->cause);
    open->cause->message =
        lw_text_format(arena, "The old cluster's case %s. %s", old->case_id, old->cause->message);
    open->goods = old->goods;
    open->n_goods = old->kind == CASE_KIND_GOODS ? old->n_goods : 0;
    carry->done->cases++;
    LW_APPEND(arena, carry->requests, carry->request_count,
              {"mailbox", old->subject, open, .realm = old->realm,
               .request_id = lw_text_format(arena, "%s.%s", carry->id, old->case_id)});
}

static bool open_cases(struct carry *carry)
{
    if (!list_cases(carry))
        return false;
    for (size_t i = 0; i < carry->aftermath->cases.count; i++) {
        const struct aftermath_case *old = carry->aftermath->cases.entries[i].value;
        bool wanted = old->is_open && old->last->kind != CASE_KIND_DELIVERY;
        for (size_t j = 0; wanted && j < carry->case_count; j++)
            wanted = !is_same_case(carry->cases[j], old);
        if (wanted)
            plan_case(carry, old->last);
    }
    return send_requests(carry);
}

/* Its orders and imports go first, because the erasure keeps a hash of each so that none repays. */
static bool prepare_erasures(struct carry *carry)
{
    const struct lw_map *subjects = &carry->aftermath->subjects;
    for (size_t i = 0; i < subjects->count; i++) {
        const struct aftermath_subject *known = subjects->entries[i].value;
        for (size_t j = 0; known->was_erased && j < known->order_count; j++)
            LW_APPEND(carry->call.arena, carry->requests, carry->request_count,
                      {known->worker, known->subject, known->orders[j], .fresh_id = true});
        plan_rows(carry, known, &known->erased_rows);
    }
    return send_requests(carry);
}

static bool erase_subject(struct carry *carry, const struct aftermath_subject *known)
{
    EraseSubject *erase = LW_NEW(carry->call.arena, EraseSubject);
    erase->reason = RECONCILE_REASON;
    for (bool more = true; more;) {
        struct lw_request request = {known->worker, known->subject, .body = erase};
        if (!lw_apply(next_call(carry), &request))
            return false;
        more = ((const SubjectErased *)request.result)->more;
    }
    return true;
}

/* A player's erasure also finds the other subjects that mention them. */
static bool erase_all(struct carry *carry)
{
    const struct aftermath *aftermath = carry->aftermath;
    bool ok = prepare_erasures(carry);
    for (size_t i = 0; ok && i < aftermath->erased.count; i++) {
        const char *subject = aftermath->erased.entries[i].key;
        if (!lw_player_is_id(subject))
            continue;
        carry->done->erased++;
        ok = lw_player_erase(next_call(carry), subject, &(struct lw_erased){0});
    }
    for (size_t i = 0; ok && i < aftermath->subjects.count; i++) {
        const struct aftermath_subject *known = aftermath->subjects.entries[i].value;
        ok = !known->was_erased || lw_player_is_id(known->subject) || erase_subject(carry, known);
    }
    return ok;
}

static bool remove_all(struct carry *carry)
{
    const struct lw_map *seasons = &carry->aftermath->seasons;
    for (size_t i = 0; i < seasons->count; i++)
        if (seasons->entries[i].value != NULL && !start_season(carry, seasons->entries[i].value))
            return false;
    return close_cases(carry) && erase_all(carry);
}

static bool set_pause(struct carry *carry, const AuditEvent *event)
{
    struct lw_call *call = next_call(carry);
    bool paused = lw_text_equal(event->outcome, "paused");
    const char *crate = event_fact(event, "crate"), *reason = event_fact(event, "reason");
    call->reason = reason != NULL && reason[0] != '\0' ? reason : RECONCILE_REASON;
    if (crate == NULL)
        return lw_pause(call, (struct lw_names){(const char *[]){event->worker}, 1}, paused,
                        &(struct lw_paused){0});
    /* A crate whose file is gone cannot be opened, and needs no pause. */
    return lw_crate_pause(call, crate, paused) ||
           (call->failure.refusal != NULL &&
            lw_text_equal(call->failure.refusal->code, "UNKNOWN_CRATE"));
}

static bool store_all(struct carry *carry)
{
    const struct aftermath *aftermath = carry->aftermath;
    for (size_t i = 0; i < aftermath->subjects.count; i++) {
        const struct aftermath_subject *known = aftermath->subjects.entries[i].value;
        plan_rows(carry, known, &known->rows);
        carry->done->rows += known->rows.count;
    }
    bool ok = send_requests(carry) && open_cases(carry);
    for (size_t i = 0; ok && i < aftermath->pauses.count; i++)
        ok = set_pause(carry, aftermath->pauses.entries[i].value);
    return ok;
}

/* The mark is the receipt of an empty RestoreBalances, at a subject that has nothing else. */
static bool run_once(struct lw_call *call, struct carry carry, const char *stage,
                     bool (*work)(struct carry *))
{
    carry.call = *call;
    carry.call.reason = RECONCILE_REASON;
    struct lw_request mark = {"mailbox", "restore", LW_NEW(call->arena, RestoreBalances),
                              .request_id = lw_text_format(call->arena, "%s.%s", carry.id, stage),
                              .dry_run = true};
    if (!lw_ask(call, &mark))
        return false;
    if (mark.header->repeated)
        return true;
    if (!work(&carry)) {
        call->failure = carry.call.failure;
        return false;
    }
    mark.dry_run = false;
    return lw_ask(call, &mark);
}

bool carry_removals(struct lw_call *call, const struct aftermath *aftermath, const char *id,
                    struct lw_reconciled *done)
{
    return run_once(call, (struct carry){.aftermath = aftermath, .id = id, .done = done},
                    "removals", remove_all);
}

bool carry_rows(struct lw_call *call, const struct aftermath *aftermath, const char *id,
                struct lw_reconciled *done)
{
    return run_once(call, (struct carry){.aftermath = aftermath, .id = id, .done = done}, "rows",
                    store_all);
}
