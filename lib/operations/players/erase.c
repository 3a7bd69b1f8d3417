/* Plans an erasure from what is stored, tries every step as a dry run, and then runs them. */
#include "operations/players/erase.h"

#include "audit/store.h"
#include "decision/rows.h"
#include "game/desk.h"
#include "operations/players/staff_actions.h"
#include "operations/workers.h"
#include "proto/mailbox.h"

struct erasure {
    struct lw_request *steps;
    size_t count;
    bool dry_run;
};

static EraseSubject *plan_subject(struct lw_call *call, struct erasure *erasure, const char *worker,
                                  const char *subject)
{
    EraseSubject *erase = LW_NEW(call->arena, EraseSubject);
    erase->reason = lw_call_reason(call);
    erase->dry_run = erasure->dry_run;
    LW_APPEND(call->arena, erasure->steps, erasure->count,
              {.worker = worker, .subject = subject, .body = erase});
    return erase;
}

/* A name that the player has given up, or shares with another, keeps all but the receipts that
 * mention them. */
static void plan_orders(struct lw_call *call, const struct lw_stored *stored,
                        struct erasure *erasure)
{
    EraseSubject *erase = NULL;
    for (size_t i = 0; i < stored->order_count; i++) {
        const struct named_order *order = &stored->orders[i];
        if (erase == NULL || erase->n_only_orders == LW_PAGE_MAX_ROWS ||
            !lw_text_equal(order->name, stored->orders[i - 1].name))
            erase = plan_subject(call, erasure, "mailbox", order->name);
        LW_APPEND(call->arena, erase->only_orders, erase->n_only_orders, LW_BORROW(order->id));
    }
}

static void plan_actions(struct lw_call *call, const struct lw_stored *stored,
                         struct erasure *erasure)
{
    for (size_t i = 0; i < stored->action_count; i++) {
        RedactAction *redact = lw_action_redaction(call->arena, stored, stored->actions[i]);
        if (redact == NULL)
            continue;
        redact->reason = lw_call_reason(call);
        redact->dry_run = erasure->dry_run;
        LW_APPEND(
            call->arena, erasure->steps, erasure->count,
            {.worker = "mailbox", .subject = LW_DESK_SUBJECT, .body = redact, .fresh_id = true});
    }
}

/* The name goes last, so that a run that was cut short can be repeated by that name. */
static void plan(struct lw_call *call, const struct lw_stored *stored, struct erasure *erasure)
{
    plan_actions(call, stored, erasure);
    for (size_t i = 0; i < stored->mentioning_count; i++) {
        const struct lw_worker *worker = stored->mentioning[i].worker;
        LW_APPEND(call->arena, erasure->steps, erasure->count,
                  {worker->contract->name, stored->mentioning[i].subject,
                   .body = worker->mentions->forget(call->arena, stored->player,
                                                    lw_call_reason(call), erasure->dry_run)});
    }
    for (size_t i = 0; stored->player != NULL && i < stored->workers.count; i++)
        if (!lw_text_equal(stored->workers.items[i], "mailbox"))
            plan_subject(call, erasure, stored->workers.items[i], stored->player);
    for (size_t i = 0; i < stored->placed_orders.count; i++)
        plan_subject(call, erasure, "mailbox", stored->placed_orders.items[i]);
    if (stored->player != NULL)
        plan_subject(call, erasure, "mailbox", stored->player);
    plan_orders(call, stored, erasure);
    for (size_t i = 0; i < stored->names.count; i++)
        if (lw_map_get(&stored->awaited, stored->names.items[i]) == NULL)
            plan_subject(call, erasure, "mailbox", stored->names.items[i]);
    if (stored->player == NULL)
        plan_subject(call, erasure, "mailbox", stored->name);
}

/* The mailbox's rows that have counts of their own. */
static bool is_in_mailbox(const struct lw_stored_row *row, const char *prefix)
{
    return lw_text_equal(row->worker, "mailbox") && lw_text_starts_with(row->name, prefix);
}

/* A dry run cannot go past a subject's first step. */
static uint64_t rows_of_all_steps(const struct lw_stored *stored, const struct lw_request *step)
{
    uint64_t count = 0;
    for (const struct lw_stored_row *row = stored->rows; row < stored->rows + stored->row_count;
         row++)
        count += lw_text_equal(row->worker, step->worker) &&
                 lw_text_equal(row->subject, step->subject) && row->name[0] != '\0' &&
                 !is_in_mailbox(row, "delivery/") && !is_in_mailbox(row, "grant/");
    return count;
}

static bool run(struct lw_call *call, const struct lw_stored *stored, bool dry_run,
                struct lw_erased *erased)
{
    struct erasure erasure = {.dry_run = dry_run};
    plan(call, stored, &erasure);
    erased->rows = erased->balances = erased->debts = 0;
    for (struct lw_request *step = erasure.steps; step < erasure.steps + erasure.count;) {
        if (!(step->fresh_id ? lw_ask(call, step) : lw_apply(call, step)))
            return false;
        const SubjectErased *answer = step->result;
        erased->rows += dry_run && answer->more ? rows_of_all_steps(stored, step) : answer->rows;
        erased->balances += answer->balances;
        erased->debts += answer->debts;
        if (lw_progress_due(call))
            lw_progress(call, "Still erasing at %s.", step->worker);
        step += !answer->more || dry_run;
    }
    return true;
}

/* Any other index applies the erasure when it is next used. */
static bool erase_from_index(struct lw_call *call)
{
    struct lw_error error;
    return audit_store_apply_erasures(call->session->audit, &error) ||
           lw_fail(call, LW_FAIL_UNAVAILABLE,
                   "The player is erased, but this machine's index of the audit log still has "
                   "their events. Run `lootworks audit index`. %s",
                   error.text);
}

/* The mailbox's dry run sees only its first step, and a later refusal would come too late. */
static bool require_none_out(struct lw_call *call, const struct lw_stored *stored)
{
    for (size_t i = 0; i < stored->row_count; i++) {
        const Delivery *delivery = stored->rows[i].value;
        if (!is_in_mailbox(&stored->rows[i], "delivery/") || delivery == NULL ||
            delivery->state != DELIVERY_STATE_HELD)
            continue;
        Refusal *refusal = LW_NEW(call->arena, Refusal);
        refusal->code = "IN_USE";
        refusal->message = lw_text_format(
            call->arena, "%s is held by %s. Try again once that server has settled it.",
            delivery->delivery_id, delivery->server_id);
        return lw_fail_refused(call, refusal);
    }
    return true;
}

bool lw_player_erase(struct lw_call *call, const char *player, struct lw_erased *erased)
{
    struct lw_stored stored;
    bool found = lw_player_stored(call, player, &stored);
    *erased = (struct lw_erased){stored.player, stored.name, .earlier_marks = stored.mark_count};
    for (size_t i = 0; i < stored.row_count; i++) {
        erased->deliveries += is_in_mailbox(&stored.rows[i], "delivery/");
        erased->waiting_grants += is_in_mailbox(&stored.rows[i], "grant/");
    }
    return found && run(call, &stored, true, erased) && require_none_out(call, &stored) &&
           (call->dry_run || (run(call, &stored, false, erased) && erase_from_index(call)));
}
