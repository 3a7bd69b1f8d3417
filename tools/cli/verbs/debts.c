/* `debts`: what revocations could not take back. */
#include "operations/support/debts.h"

#include "audit/event.h"
#include "operations/admin/admin.h"
#include "operations/players/amount.h"
#include "operations/support/desk.h"

static bool list_at(struct cli_call *call, const char *worker, const char *player, json_t *debts,
                    bool *partial)
{
    ListDebts *query = LW_NEW(call->arena, ListDebts);
    query->everyone = player == NULL;
    struct cli_request request = {worker, player != NULL ? player : "debts", .body = query};
    do {
        if (!admin_ask_all(call, call->arena, &request, 1) || !admin_applied(call, &request))
            return false;
        const DebtPage *page = request.result;
        debts_show(call, debts, "Owed by", page);
        *partial |= page->partial;
        query->after = page->next;
    } while (query->after[0] != '\0');
    return true;
}

static bool list(struct cli_call *call)
{
    const char *player = cli_text(call, "PLAYER");
    struct cli_values workers;
    if ((player != NULL && !cli_player(call, player, &player)) ||
        !admin_present_workers(call, &workers))
        return false;
    json_t *debts = json_array();
    cli_put(call, "debts", debts);
    bool partial = false;
    for (size_t i = 0; i < workers.count; i++)
        if (lw_worker_has_currency(admin_worker(workers.items[i])) &&
            !list_at(call, workers.items[i], player, debts, &partial))
            return false;
    if (json_array_size(debts) == 0 && !partial)
        cli_print(call, "Nothing is owed.\n");
    return !partial || cli_fail(call, "A partition is being restored, so some may be missing.");
}

/* Narrows the command, and the workers, to the BALANCE that was typed. */
static bool read_balance(struct cli_call *call, ForgiveDebt *forgive, struct cli_values *workers)
{
    char *name = lw_text_copy(call->arena, cli_text(call, "BALANCE")), *id = strchr(name, ':');
    if (id != NULL)
        *id++ = '\0';
    const struct lw_worker *worker;
    const struct lw_ledger *ledger = admin_ledger(name, &worker);
    if (ledger == NULL)
        return cli_usage_error(call, "%s", admin_unknown_ledger(call->arena, name));
    forgive->part = LW_NEW(call->arena, LedgerPart);
    forgive->part->ledger = LW_BORROW(ledger->name);
    forgive->part->id = id != NULL ? id : LW_BORROW("");
    LW_APPEND(call->arena, workers->items, workers->count, worker->contract->name);
    if (!cli_has(call, "--amount"))
        return true;
    const char *fault =
        amount_parse(call->arena, cli_text(call, "--amount"), event_ledger_unit(ledger->name),
                     (struct amount_style){.comma_parted = true}, &forgive->amount);
    if (fault == NULL && forgive->amount == 0)
        fault = "It is 0. Leave it out to forgive all.";
    return fault == NULL || cli_usage_error(call, "--amount: %s", fault);
}

static bool forgive_debts(struct cli_call *call)
{
    ForgiveDebt *forgive = LW_NEW(call->arena, ForgiveDebt);
    forgive->reason = admin_reason(call);
    if (cli_has(call, "--amount") && !cli_has(call, "BALANCE"))
        return cli_usage_error(call, "--amount needs a BALANCE, such as coins or keys:vote.");
    struct cli_values workers = {0};
    const char *player;
    if (!(cli_has(call, "BALANCE") ? read_balance(call, forgive, &workers)
                                   : admin_present_workers(call, &workers)) ||
        !cli_player(call, cli_text(call, "PLAYER"), &player))
        return false;
    json_t *forgiven = json_array();
    cli_put(call, "forgiven", forgiven);
    for (size_t i = 0; i < workers.count; i++) {
        if (!lw_worker_has_currency(admin_worker(workers.items[i])))
            continue;
        struct cli_request request = {workers.items[i], player, .body = forgive,
                                      .request_id = cli_request_id(call)};
        if (!cli_ask(call, &request))
            return false;
        debts_show(call, forgiven, admin_dry_run(call) ? "Would forgive" : "Forgave",
                   request.result);
    }
    return json_array_size(forgiven) > 0 ||
           cli_fail(call, "%s has no such debt.", cli_text(call, "PLAYER"));
}

CLI_TOPIC(debts, "Support",
          {
              .words = "debts list",
              .arguments = "[PLAYER]",
              .summary = "List what players owe after revocations",
              .help = "When `revoke` finds coins, keys or fragments spent, the rest is a debt. "
                      "Whatever that balance gains later pays the debt first.",
              .examples = {"debts list", "debts list Notch"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "debts forgive",
              .arguments = "PLAYER [BALANCE]",
              .summary = "End a player's debts, or the one of a balance such as keys:vote",
              .flags = {DESK_CHANGE_FLAGS, {"--amount", "N", "only this much of it"}},
              .examples = {"debts forgive Notch --reason chargeback-withdrawn",
                           "debts forgive Notch fragments --amount 12.5 --reason goodwill"},
              .reach = CLI_CHANGES,
              .run = forgive_debts,
          });
