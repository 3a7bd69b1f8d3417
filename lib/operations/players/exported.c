/* An export is on record as an import of nothing, whose receipt lasts for ever. */
#include "operations/players/exported.h"

#include <inttypes.h>

#include "base/clock.h"
#include "game/contracts.h"
#include "operations/admin/admin.h"
#include "operations/link.h"
#include "proto/admin.h"

uint64_t exported_row_hash(struct lw_arena *scratch, const char *player, const Balance *balance)
{
    if (balance->amount == 0)
        return 0;
    return lw_order_hash(
        lw_text_bytes(lw_text_format(scratch, "%s %s %s %" PRId64, player, balance->ledger,
                                     lw_text_caseless(scratch, balance->id), balance->amount)));
}

static char *order_id(struct cli_call *call, uint64_t rows_hash)
{
    return lw_text_format(call->arena, "export:%016" PRIx64, rows_hash);
}

bool exported_record(struct cli_call *call, const char *worker, uint64_t rows_hash)
{
    const struct lw_contract *contract = lw_contract_named(worker);
    CommandEnvelope *command = lw_message_new(call->arena, contract->command);
    Header *header = command->header = LW_NEW(call->arena, Header);
    header->subject = CLI_NOBODY;
    header->request_id = header->order_id = order_id(call, rows_hash);
    header->issued_at_ms = lw_clock_wall_ms();
    header->server_id = "cli";
    lw_message_set_body(command, LW_NEW(call->arena, ImportBalances));
    return lw_link_post(call->op, &(struct lw_exchange){.worker = contract, .command = command}, 1);
}

bool exported_look_up(struct cli_call *call, const char *worker, uint64_t rows_hash,
                      bool *is_export)
{
    struct cli_request request = {.worker = worker,
                                  .subject = CLI_NOBODY,
                                  .body = LW_NEW(call->arena, ImportBalances),
                                  .order_id = order_id(call, rows_hash),
                                  .dry_run = true};
    if (!admin_ask_all(call, call->arena, &request, 1) || !admin_applied(call, &request))
        return false;
    *is_export = request.header->repeated;
    return true;
}
