/* `revoke`, and `grants`: those that wait for a name. */
#include "audit/event.h"
#include "audit/granted.h"
#include "cli/audit.h"
#include "cli/show/grid.h"
#include "game/name.h"
#include "operations/admin/admin.h"
#include "operations/support/desk.h"

static const void *revoke_balances(struct cli_call *call, const struct granted_part *part)
{
    RevokeGrant *revoke = LW_NEW(call->arena, RevokeGrant);
    revoke->grant_id = LW_BORROW(cli_text(call, "REQUEST-ID"));
    revoke->reason = admin_reason(call);
    revoke->dry_run = admin_dry_run(call);
    for (size_t i = 0; i < part->movement_count; i++) {
        Balance *granted = LW_NEW(call->arena, Balance);
        granted->ledger = part->movements[i]->ledger;
        granted->id = part->movements[i]->id;
        granted->amount = part->movements[i]->delta;
        LW_APPEND(call->arena, revoke->granted, revoke->n_granted, granted);
    }
    return revoke;
}

static const void *revoke_delivery(struct cli_call *call, const struct granted_part *part)
{
    RevokeDelivery *revoke = LW_NEW(call->arena, RevokeDelivery);
    revoke->delivery_id = LW_BORROW(part->id);
    revoke->grant_id = LW_BORROW(cli_text(call, "REQUEST-ID"));
    revoke->reason = admin_reason(call);
    revoke->dry_run = admin_dry_run(call);
    return revoke;
}

static const void *cancel_waiting(struct cli_call *call)
{
    CancelWaitingGrant *cancel = LW_NEW(call->arena, CancelWaitingGrant);
    cancel->grant_id = LW_BORROW(cli_text(call, "REQUEST-ID"));
    cancel->reason = admin_reason(call);
    cancel->dry_run = admin_dry_run(call);
    return cancel;
}

static const char *tense(struct cli_call *call, bool done_before)
{
    if (done_before)
        return "Revoked before";
    return admin_dry_run(call) ? "Would revoke" : "Revoked";
}

static void print_changes(struct cli_call *call, const char *player, const BalancesChanged *changed)
{
    struct lw_arena *arena = call->arena;
    for (size_t i = 0; i < changed->n_changes; i++) {
        const BalanceChange *change = changed->changes[i];
        const Movement named = {.ledger = change->ledger, .id = change->id};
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
    else if (withdrawn->taken_back)
        cli_print(call, "%s: %s, while it was pending.\n", verb, part->id);
    else
        cli_print(call, "%s has left the mailbox, so all of it is shortfall:\n", part->id);
    for (size_t i = 0; i < part->good_count; i++)
        cli_print(call, "  - %s\n", event_good_text(call->arena, part->goods[i]));
}

static bool revoke_part(struct cli_call *call, const struct granted_part *part, json_t *parts)
{
    struct cli_request request = {.worker = part->worker, .subject = part->subject};
    if (part->kind == GRANTED_CASE)
        return cli_fail(call, "A worker refused it, so it is the case %s. Discard that case.",
                        part->id);
    if (part->kind == GRANTED_UNDER_WAY)
        return cli_fail(call, "It is still on its way to the %s worker. Run this again.",
                        part->worker);
    if (part->kind == GRANTED_WAITING)
        request.body = cancel_waiting(call);
    else
        request.body =
            (part->kind == GRANTED_DELIVERY ? revoke_delivery : revoke_balances)(call, part);
    if (!admin_ask(call, &request))
        return false;

    json_t *json = desk_json(request.result);
    json_object_set_new(json, "worker", json_string(part->worker));
    json_object_set_new(json, "subject", lw_json_string(part->subject));
    if (part->kind == GRANTED_DELIVERY)
        json_object_set_new(json, "delivery_id", lw_json_string(part->id));
    json_array_append_new(parts, json);
    if (part->kind == GRANTED_BALANCES)
        print_changes(call, part->subject, request.result);
    else
        print_withdrawn(call, part, request.result);
    return true;
}

/* A request id is only unique for one subject, so it may belong to several people's orders. */
static bool choose_parts(struct cli_call *call, struct granted *granted)
{
    const char *player = cli_text(call, "--player"), *uuid = NULL, *name = NULL;
    if (player != NULL && !cli_player_parse(call, player, &uuid, &name))
        return false;
    if (name != NULL && !lw_player_find_if_known(call->op, player, &uuid))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < granted->count; i++) {
        const char *subject = granted->parts[i].subject, *first = granted->parts[0].subject;
        if (player == NULL && !cli_has(call, "--all") && !lw_text_equal(subject, first))
            return cli_fail(call,
                            "That id gave to several players, such as %s and %s. Add --player "
                            "or --all.",
                            first, subject);
        if (player == NULL || (uuid != NULL && lw_text_equal(subject, uuid)) ||
            (name != NULL && lw_text_equal(subject, name)))
            granted->parts[kept++] = granted->parts[i];
    }
    granted->count = kept;
    return kept > 0 || cli_fail(call, "That request gave %s nothing that could be taken back.",
                                player != NULL ? player : "anyone");
}

static bool revoke_grant(struct cli_call *call)
{
    struct audit_query query = {0};
    struct granted granted;
    if (cli_text(call, "REQUEST-ID")[0] == '\0')
        return cli_usage_error(call, "REQUEST-ID is empty.");
    struct lw_error error;
    if (!cli_audit_query(call, &query))
        return false;
    if (!granted_find(call->arena, query, cli_text(call, "REQUEST-ID"), &granted, &error))
        return cli_fail(call, "%s", error.text);
    if (!choose_parts(call, &granted))
        return false;
    json_t *parts = json_array();
    cli_put(call, "parts", parts);
    bool all = true;
    for (size_t i = 0; i < granted.count; i++)
        all &= revoke_part(call, &granted.parts[i], parts);
    return all;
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

static void list_grant(struct grid *grid, const WaitingGrant *waiting)
{
    const char *name = lw_name_of_subject(grid->arena, waiting->subject);
    grid_cell(grid, name != NULL ? name : waiting->subject);
    grid_cell(grid, waiting->request_id);
    grid_cell(grid, desk_time(grid->arena, waiting->since_ms));
    grid_cell(grid, grant_text(grid->arena, waiting->grant));
}

static bool list(struct cli_call *call)
{
    static const char *const headings[] = {"Name", "Request id", "Since", "Grant"};
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *grants = json_array();
    cli_put(call, "grants", grants);
    ListWaitingGrants *query = LW_NEW(call->arena, ListWaitingGrants);
    bool partial = false;
    do {
        const WaitingGrantPage *page = desk_query(call, "grants", query);
        if (page == NULL)
            return false;
        for (size_t i = 0; i < page->n_grants; i++) {
            list_grant(&grid, page->grants[i]);
            json_array_append_new(grants, desk_json(page->grants[i]));
        }
        partial |= page->partial;
        query->after = page->next;
    } while (*query->after != '\0');
    if (grid.cell_count > 0)
        grid_print(call, &grid);
    else if (!partial)
        cli_print(call, "No grant waits for a name.\n");
    return !partial || cli_fail(call, "A partition is being restored, so some may be missing.");
}

static bool cancel(struct cli_call *call)
{
    struct granted_part part = {.kind = GRANTED_WAITING, .worker = "mailbox"};
    part.subject = lw_name_subject(call->arena, cli_text(call, "NAME"));
    if (part.subject == NULL)
        return cli_usage_error(call,
                               "'%s' is no player's name, and only a grant to a name waits. Use "
                               "`lootworks revoke`.",
                               cli_text(call, "NAME"));
    json_t *parts = json_array();
    cli_put(call, "parts", parts);
    return revoke_part(call, &part, parts);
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
              .flags = {DESK_CHANGE_FLAGS,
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
              .flags = {DESK_CHANGE_FLAGS},
              .examples = {"grants cancel Ntoch order-1842 --reason misspelt"},
              .reach = CLI_CHANGES,
              .run = cancel,
          });
