/* An export is recorded as an empty import, whose receipt lasts for ever. */
#include "operations/import/exported.h"

#include <inttypes.h>

#include "operations/workers.h"
#include "proto/admin.h"

uint64_t exported_row_hash(struct lw_arena *scratch, const char *player, const Balance *balance)
{
    if (balance->amount == 0)
        return 0;
    return lw_order_hash(
        lw_text_bytes(lw_text_format(scratch, "%s %s %s %" PRId64 "%s%s", player, balance->ledger,
                                     lw_text_caseless(scratch, balance->id), balance->amount,
                                     balance->realm[0] != '\0' ? "@" : "", balance->realm)));
}

static char *order_id(struct lw_call *call, uint64_t rows_hash)
{
    return lw_text_format(call->arena, "export:%016" PRIx64, rows_hash);
}

bool exported_record(struct lw_call *call, const char *worker, uint64_t rows_hash)
{
    const char *id = order_id(call, rows_hash);
    return lw_post(call, &(struct lw_request){worker, LW_NOBODY,
                                              .body = LW_NEW(call->arena, ImportBalances),
                                              .realm = "", .request_id = id, .order_id = id});
}

bool exported_look_up(struct lw_call *call, const char *worker, uint64_t rows_hash, bool *is_export)
{
    struct lw_request request = {.worker = worker,
                                 .subject = LW_NOBODY,
                                 .body = LW_NEW(call->arena, ImportBalances),
                                 .order_id = order_id(call, rows_hash),
                                 .fresh_id = true,
                                 .dry_run = true};
    if (!lw_ask_all(call, &request, 1) || !lw_all_applied(call, &request, 1))
        return false;
    *is_export = request.header->repeated;
    return true;
}
