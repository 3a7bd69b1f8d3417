/* `doctor`'s look at paused workers. A pause outlasts restarts, so it is easy to forget. */
#include "operations/cluster/checkup.h"
#include "operations/workers.h"

static void report_worker(struct checkup *checkup, const char *worker, const PartitionState *state)
{
    if (state->paused)
        checkup_report(checkup, CHECKUP_WARNING, "pause",
                       lw_text_format(checkup->arena, "Run `lootworks resume %s`.", worker),
                       "The %s worker is paused, and refuses new requests.%s%s", worker,
                       state->pause_reason[0] != '\0' ? " The reason: " : "", state->pause_reason);
}

void checkup_pauses(struct checkup *checkup)
{
    struct lw_call call = {.session = checkup->call->session,
                           .arena = checkup->arena,
                           .timeout_ms = LW_PEEK_TIMEOUT_MS};
    size_t count = checkup->workers.count;
    struct lw_request *requests = LW_ALLOC(call.arena, struct lw_request, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = (struct lw_request){checkup->workers.items[i], LW_FIRST_PARTITION,
                                          LW_NEW(call.arena, GetPartition), .fresh_id = true};
    (void)lw_ask_all(&call, requests, count);
    for (size_t i = 0; i < count; i++)
        if (requests[i].result != NULL)
            report_worker(checkup, requests[i].worker, requests[i].result);
}
