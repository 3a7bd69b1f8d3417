/* `orders remember`. */
#include "base/words.h"
#include "cli/audit.h"
#include "operations/balances/old_orders.h"

static bool remember(struct cli_call *call)
{
    struct audit_query log = {0};
    uint64_t receipts;
    if (!cli_audit_query(call, &log) || !lw_orders_remember(call->op, log, &receipts))
        return false;
    cli_put(call, "receipts", json_integer((json_int_t)receipts));
    cli_print(call, "%s %s for ever.\n", call->op->dry_run ? "Would keep" : "Keeping",
              words_count(call->arena, receipts, "receipt"));
    return true;
}

CLI_TOPIC(orders, "Support",
          {
              .words = "orders remember",
              .summary = "Make sure that no order that release 0.1.0 paid pays again",
              .help = "Run it once every worker is upgraded. It finds those orders in the audit "
                      "log, and gives each a lasting receipt at its player. For orders that have "
                      "left the log, run it on each export. A repeat changes nothing.",
              .flags = {AUDIT_FILE_FLAG},
              .examples = {"orders remember", "orders remember --file audit-2025.jsonl"},
              .reach = CLI_CHANGES,
              .run = remember,
          });
