/* `revoke`, `undo`, and `grants`: those that wait for a name. */
#include "operations/balances/revoke.h"

#include "audit/event.h"
#include "cli/ask.h"
#include "cli/audit.h"
#include "cli/show/grid.h"
#include "game/boosters.h"
#include "game/name.h"
#include "operations/mailbox/deliveries.h"

enum {
    PRINTED_MAX_PARTS = 100
};

static const char *tense(struct cli_call *call, bool done_before)
{
    if (done_before)
        return "Revoked before";
    return call->op->dry_run ? "Would revoke" : "Revoked";
}

static void print_changes(struct cli_call *call, const char *player, const BalancesChanged *changed)
{
    struct lw_arena *arena = call->arena;
    for (size_t i = 0; i < changed->n_changes; i++) {
        const BalanceChange *change = changed->changes[i];
        const Movement named = {.ledger = change->ledger, .id = change->id, .realm = change->realm};
        cli_print(call, "%s from %s: %s of %s %s. The shortfall is %s.\n",
                  tense(call, changed->done_before), player,
                  event_amount_text(arena, change->ledger, -change->delta),
                  event_amount_text(arena, change->ledger, change->shortfall - change->delta),
                  event_balance_name(arena, &named),
                  event_amount_text(arena, change->ledger, change->shortfall));
        if (change->debt > 0 && !changed->done_before)
            cli_print(call, "  The player %s a debt of %s, which later income pays first.\n",
                      cli_have(call), event_amount_text(arena, change->ledger, change->debt));
    }
}

static void print_withdrawn(struct cli_call *call, const struct granted_part *part,
                            const GrantWithdrawn *withdrawn)
{
    const char *verb = tense(call, withdrawn->done_before);
    if (part->kind == GRANTED_WAITING)
        cli_print(call, "%s: the grant that waited for %s.\n", verb, part->subject);
    else if (part->kind == GRANTED_BOOSTER)
        cli_print(call, "%s: the booster %s (%s).\n", withdrawn->taken_back ? verb : "Over already",
                  lw_booster_text(call->arena, part->booster->target, part->booster->multiplier,
                                  part->booster->crate, part->booster->realm),
                  part->id);
    else if (withdrawn->taken_back)
        cli_print(call, "%s: %s, while it was pending.\n", verb, part->id);
    else
        cli_print(call, "%s has left the mailbox, so all of it is shortfall:\n", part->id);
    for (size_t i = 0; i < part->good_count; i++)
        cli_print(call, "  - %s\n", event_good_text(call->arena, part->goods[i]));
}

static void print_undone(struct cli_call *call, const char *player, const BalancesChanged *changed)
{
    struct lw_arena *arena = call->arena;
    const char *lead = changed->done_before ? "Undone before"
                       : call->op->dry_run  ? "Would undo"
                                            : "Undone";
    if (changed->n_changes == 0)
        cli_print(call, "%s was erased since, so nothing of it is left.\n", player);
    for (size_t i = 0; i < changed->n_changes; i++) {
        const BalanceChange *change = changed->changes[i];
        const char *name = event_balance_name(
            arena, &(Movement){.ledger = change->ledger, .id = change->id, .realm = change->realm});
        if (change->reset_by[0] != '\0')
            cli_print(call, "Left alone for %s: %s, which the season '%s' has reset since.\n",
                      player, name, change->reset_by);
        else
            cli_print(call, "%s for %s: %s%s %s, which leaves %s.\n", lead, player,
                      change->delta > 0 ? "+" : "",
                      event_amount_text(arena, change->ledger, change->delta), name,
                      event_amount_text(arena, change->ledger, change->balance));
        if (change->shortfall > 0)
            cli_print(call, "  Another %s had been spent. The player's debt is %s.\n",
                      event_amount_text(arena, change->ledger, change->shortfall),
                      event_amount_text(arena, change->ledger, change->debt));
    }
}

/* Protobuf's mapping makes 64-bit numbers strings, and scripts expect numbers. */
static void put_numbers(json_t *json, const BalancesChanged *changed)
{
    for (size_t i = 0; i < changed->n_changes; i++) {
        const BalanceChange *change = changed->changes[i];
        json_object_update_new(json_array_get(json_object_get(json, "changes"), i),
                               json_pack("{s:I, s:I, s:I, s:I}", "delta", (json_int_t)change->delta,
                                         "balance", (json_int_t)change->balance, "shortfall",
                                         (json_int_t)change->shortfall, "debt",
                                         (json_int_t)change->debt));
    }
}

static json_t *part_json(const struct lw_revoked_part *each)
{
    const struct granted_part *part = &each->part;
    json_t *json = cli_json(each->result);
    json_object_set_new(json, "worker", json_string(part->worker));
    json_object_set_new(json, "subject", lw_json_string(part->subject));
    if (part->kind == GRANTED_DELIVERY)
        json_object_set_new(json, "delivery_id", lw_json_string(part->id));
    if (part->kind == GRANTED_BOOSTER)
        json_object_set_new(json, "booster_id", lw_json_string(part->id));
    if (part->undo != NULL)
        put_numbers(json, each->result);
    return json;
}

static void print_part(struct cli_call *call, const struct lw_revoked_part *each)
{
    if (each->part.undo != NULL)
        print_undone(call, each->part.subject, each->result);
    else if (each->part.kind == GRANTED_BALANCES)
        print_changes(call, each->part.subject, each->result);
    else
        print_withdrawn(call, &each->part, each->result);
}

static bool show_parts(struct cli_call *call, bool succeeded, const struct lw_revoked *revoked)
{
    json_t *parts = json_array();
    cli_put(call, "parts", parts);
    const char *last_failure = NULL;
    size_t done = 0;
    for (const struct lw_revoked_part *each = revoked->parts;
         each < revoked->parts + revoked->count; each++) {
        const char *failure = each->failure.message;
        /* The frame prints the call's own failure, and many parts may share one. */
        if (failure != NULL && failure != call->op->failure.message && failure != last_failure)
            cli_fail(call, "%s", failure);
        if (failure != NULL)
            last_failure = failure;
        else if (call->wants_json)
            json_array_append_new(parts, part_json(each));
        else if (done++ < PRINTED_MAX_PARTS)
            print_part(call, each);
    }
    if (done > PRINTED_MAX_PARTS)
        cli_print(call, "These are the first %d of %zu parts. --json lists them all.\n",
                  PRINTED_MAX_PARTS, done);
    return succeeded;
}

static bool take_back(struct cli_call *call, __typeof__(lw_revoke) *operation)
{
    struct lw_revoke_request request = {cli_text(call, "REQUEST-ID"), cli_text(call, "--player"),
                                        .all = cli_has(call, "--all")};
    struct lw_revoked revoked;
    return cli_audit_query(call, &request.log) &&
           show_parts(call, operation(call->op, request, &revoked), &revoked);
}

static bool revoke_grant(struct cli_call *call)
{
    return take_back(call, lw_revoke);
}

static bool undo(struct cli_call *call)
{
    return take_back(call, lw_undo);
}

static const char *grant_text(struct lw_arena *arena, const GrantByName *grant)
{
    const ProtobufCMessage *body = grant != NULL ? lw_message_body(grant) : NULL;
    if (body == NULL)
        return "too large to list";
    const Deposit *deposit = LW_BODY(grant, Deposit);
    if (deposit == NULL || deposit->n_goods == 0)
        return lw_text_format(arena, "%s %s", body->descriptor->short_name,
                              lw_json_format(arena, body, 0));
    return lw_text_format(arena, "%s%s", event_good_text(arena, deposit->goods[0]),
                          deposit->n_goods > 1 ? ", and more" : "");
}

static bool list(struct cli_call *call)
{
    const WaitingGrantPage *page = lw_waiting_grants_list(call->op);
    if (page == NULL)
        return false;
    struct grid grid = GRID(call->arena, "Name", "Request id", "Since", "Grant");
    json_t *grants = json_array();
    cli_put(call, "grants", grants);
    for (size_t i = 0; i < page->n_grants; i++) {
        const WaitingGrant *waiting = page->grants[i];
        const char *name = lw_name_of_subject(call->arena, waiting->subject);
        GRID_ROW(&grid, name != NULL ? name : waiting->subject, waiting->request_id,
                 cli_time(call->arena, waiting->since_ms), grant_text(call->arena, waiting->grant));
        json_array_append_new(grants, cli_json(waiting));
    }
    if (page->n_grants > 0)
        grid_print(call, &grid);
    else if (!page->partial)
        cli_print(call, "No grant waits for a name.\n");
    return !page->partial ||
           cli_fail(call, "A partition is being restored, so some may be missing.");
}

static bool cancel(struct cli_call *call)
{
    struct lw_revoked revoked;
    bool done =
        lw_revoke_waiting(call->op, cli_text(call, "NAME"), cli_text(call, "REQUEST-ID"), &revoked);
    return show_parts(call, done, &revoked);
}

CLI_TOPIC(revoke, "Support",
          {
              .words = "revoke",
              .arguments = "REQUEST-ID",
              .summary = "Take back every line of an order, and record what is spent as a debt",
              .help = "It finds the grant in the audit log and follows it to the end. It takes "
                      "back balances as far as they reach, deliveries that are still pending, and "
                      "grants that still wait for a name. What a balance falls short by becomes a "
                      "debt: see `lootworks debts list`. A repeat takes nothing more.",
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--player", "PLAYER", "only this player's part"},
                        {"--all", NULL, "every player's, if the id gave to several",
                         .excludes = "--player"},
                        AUDIT_TIME_FLAGS,
                        AUDIT_FILE_FLAG},
              .examples = {"revoke order-1842 --reason chargeback --from 90d --dry-run"},
              .reach = CLI_CHANGES,
              .run = revoke_grant,
          },
          {
              .words = "undo",
              .arguments = "REQUEST-ID",
              .summary = "Undo a give, a take, a set, an import or a compensation, once",
              .help = "Each balance moves by the opposite of what that change did, so whatever "
                      "happened since stays. What is already spent becomes a debt. Deliveries that "
                      "are still pending and grants that still wait for a name are withdrawn. "
                      "--dry-run shows the outcome first. A repeat changes nothing more.",
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--player", "PLAYER", "only this player's part"},
                        {"--all", NULL, "every player's, even if different senders used the id",
                         .excludes = "--player"},
                        AUDIT_TIME_FLAGS,
                        AUDIT_FILE_FLAG},
              .examples = {"undo cli-5f3a90c1d27be04a55e1 --reason wrong-player --dry-run"},
              .reach = CLI_CHANGES,
              .run = undo,
          },
          {
              .words = "grants list",
              .summary = "List the grants that wait for a name's first join",
              .help = "Oldest first. An old one is usually for a misspelt name.",
              .examples = {"grants list"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "grants cancel",
              .arguments = "NAME REQUEST-ID",
              .summary = "Cancel every line of an order that waits for a name",
              .help = "Then give it to the right player, under a new request id.",
              .flags = {CLI_REQUIRED_REASON_FLAG},
              .examples = {"grants cancel Ntoch order-1842 --reason misspelt"},
              .reach = CLI_CHANGES,
              .run = cancel,
          });
