/* Each partition keeps its own list of paused crates, so each is told. */
#include "operations/admin/crate_pause.h"

#include "operations/admin/admin.h"
#include "proto/crates.h"

bool crate_pause_set(struct cli_call *call, const char *crate, bool paused)
{
    PauseCrate *pause = LW_NEW(call->arena, PauseCrate);
    ResumeCrate *resume = LW_NEW(call->arena, ResumeCrate);
    pause->crate = resume->crate = LW_BORROW(crate);
    pause->reason = resume->reason = admin_reason(call);
    struct cli_values subjects;
    if (!cli_partition_subjects(call, "crates", &subjects))
        return false;
    struct cli_request *requests = LW_ALLOC(call->arena, struct cli_request, subjects.count);
    for (size_t i = 0; i < subjects.count; i++)
        requests[i] = (struct cli_request){.worker = "crates",
                                           .subject = subjects.items[i],
                                           .body = paused ? &pause->base : &resume->base};
    bool ok = cli_ask_all(call, requests, subjects.count);
    for (size_t i = 0; ok && i < subjects.count; i++)
        ok = admin_applied(call, &requests[i]);
    return ok;
}
