/* Pauses and resumes workers. */
#include "operations/cluster/pause.h"

#include "operations/workers.h"

static bool can_pause(const struct lw_call *call, const char *name)
{
    const struct lw_worker *worker = lw_session_worker(call->session, name);
    for (size_t i = 0; i < worker->command_count; i++)
        if (worker->commands[i].pausable)
            return true;
    return false;
}

/*
 * The first partition passes the command on in the transaction that answers us. Our query then
 * comes after it in every partition, so when all have answered, no later request can miss it.
 */
static bool switch_worker(struct lw_call *call, bool paused, struct lw_paused_worker *worker)
{
    SetPause *set = LW_NEW(call->arena, SetPause);
    set->paused = paused;
    set->reason = lw_call_reason(call);
    set->dry_run = call->dry_run;
    struct lw_request request = {worker->name, LW_FIRST_PARTITION, .body = set};
    struct lw_names subjects;
    if (!lw_partition_subjects(call, worker->name, &subjects) || !lw_apply(call, &request))
        return false;
    worker->was_paused = ((const PartitionState *)request.result)->paused;
    const PartitionState **states = lw_partition_states(call, call->arena, worker->name, subjects);
    for (size_t i = 0; states != NULL && !call->dry_run && i < subjects.count; i++)
        if (states[i]->paused != paused)
            return lw_fail(call, LW_FAIL_REFUSED, "Somebody else has just %s %s.",
                           paused ? "resumed" : "paused", worker->name);
    return states != NULL;
}

bool lw_pause(struct lw_call *call, struct lw_names workers, bool paused, struct lw_paused *result)
{
    *result = (struct lw_paused){0};
    bool named = workers.count > 0;
    if (!(named ? lw_workers_chosen(call, workers, &workers) : lw_workers_present(call, &workers)))
        return false;
    for (size_t i = 0; named && i < workers.count; i++)
        if (!can_pause(call, workers.items[i]))
            return lw_fail(call, LW_FAIL_BAD_INPUT,
                           "The %s worker starts nothing, so it has no pause.", workers.items[i]);
    for (size_t i = 0; i < workers.count; i++) {
        struct lw_paused_worker worker = {.name = workers.items[i]};
        if (!can_pause(call, worker.name))
            continue;
        if (!switch_worker(call, paused, &worker))
            return false;
        LW_APPEND(call->arena, result->workers, result->count, worker);
    }
    return true;
}
