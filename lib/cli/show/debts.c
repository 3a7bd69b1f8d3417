/* Players' debts, as every verb shows them. */
#include "cli/show/debts.h"

#include "audit/event.h"

void cli_show_debts(struct cli_call *call, const char *key, const char *lead, const DebtPage *page)
{
    json_t *list = json_array();
    cli_put(call, key, list);
    for (size_t i = 0; i < page->n_debts; i++) {
        const Debt *debt = page->debts[i];
        const Movement named = {.ledger = debt->ledger, .id = debt->id, .realm = debt->realm};
        const char *text = event_amount_text(call->arena, debt->ledger, debt->amount);
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:o, s:o, s:I, s:s}", "player",
                            lw_json_string(debt->subject), "ledger", lw_json_string(debt->ledger),
                            "id", lw_json_string(debt->id), "realm", lw_json_string(debt->realm),
                            "amount", (json_int_t)debt->amount, "text", text));
        cli_print(call, "%s %s: %s %s\n", lead, debt->subject, text,
                  event_balance_name(call->arena, &named));
    }
}
