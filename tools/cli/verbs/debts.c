/* `debts`: what revocations could not take back. */
#include "operations/balances/debts.h"

#include "cli/ask.h"
#include "cli/show/debts.h"
#include "operations/import/amount.h"

static bool list(struct cli_call *call)
{
    const DebtPage *page = lw_debts_list(call->op, cli_text(call, "PLAYER"));
    if (page == NULL)
        return false;
    cli_show_debts(call, "debts", "Owed by", page);
    if (page->n_debts == 0 && !page->partial)
        cli_print(call, "Nothing is owed.\n");
    return !page->partial ||
           cli_fail(call, "A partition is being restored, so some may be missing.");
}

static bool read_amount(struct cli_call *call, struct lw_forgive_request *request)
{
    if (request->balance == NULL)
        return cli_usage_error(call, "--amount needs a BALANCE, such as keys:vote.");
    LedgerPart *part;
    const struct lw_worker *worker;
    if (!lw_ledger_part_parse(call->op, request->balance, &part, &worker))
        return false;
    const char *fault = amount_parse(call->arena, cli_text(call, "--amount"),
                                     lw_worker_ledger(worker, part->ledger)->unit,
                                     (struct amount_style){.comma_parted = true}, &request->amount);
    if (fault == NULL && request->amount == 0)
        fault = "It is 0. Leave it out to forgive all.";
    return fault == NULL || cli_usage_error(call, "--amount: %s", fault);
}

static bool forgive_debts(struct cli_call *call)
{
    struct lw_forgive_request request = {.player = cli_text(call, "PLAYER"),
                                         .balance = cli_text(call, "BALANCE")};
    if (cli_has(call, "--amount") && !read_amount(call, &request))
        return false;
    struct lw_forgiven forgiven;
    bool done = lw_debts_forgive(call->op, request, &forgiven);
    cli_show_debts(call, "forgiven", call->op->dry_run ? "Would forgive" : "Forgave",
                   &forgiven.debts);
    return cli_answered(call, done, &forgiven.last);
}

CLI_TOPIC(debts, "Support",
          {
              .words = "debts list",
              .arguments = "[PLAYER]",
              .summary = "List what players owe after revocations",
              .help = "When `revoke` finds coins, keys or fragments spent, the rest is a debt. "
                      "Whatever that balance gains later pays the debt first.",
              .flags = {{"--realm", "REALM", "leave out the debts of other realms"}},
              .examples = {"debts list", "debts list Notch"},
              .reach = CLI_ASKS,
              .run = list,
          },
          {
              .words = "debts forgive",
              .arguments = "PLAYER [BALANCE]",
              .summary = "End a player's debts, or the one of a balance such as keys:vote",
              .flags = {CLI_REQUIRED_REASON_FLAG,
                        {"--amount", "N", "only this much of it"},
                        CLI_REALM_FLAG},
              .examples = {"debts forgive Notch --reason chargeback-withdrawn",
                           "debts forgive Notch fragments --amount 12.5 --reason goodwill"},
              .reach = CLI_CHANGES,
              .run = forgive_debts,
          });
