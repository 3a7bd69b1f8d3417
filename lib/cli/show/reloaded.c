/* A table of the instances, and notes. */
#include "cli/show/reloaded.h"

#include "cli/show/grid.h"
#include "operations/realms/policy.h"

void cli_show_reloaded(struct cli_call *call, const struct lw_reloaded *reloaded)
{
    struct grid grid = GRID(call->arena, "Worker", "Instance", "Outcome", "Before", "After");
    json_t *instances = json_array();
    for (size_t i = 0; i < reloaded->instance_count; i++) {
        const struct lw_reloaded_instance *each = &reloaded->instances[i];
        const struct lw_reload_reply *reply = &each->reply;
        GRID_ROW(&grid, each->worker, each->instance, each->outcome,
                 reply->previous != NULL ? reply->previous : "-",
                 reply->version != NULL ? reply->version : "-");
        json_array_append_new(
            instances, json_pack("{s:s, s:o, s:s, s:s?, s:s?, s:s?}", "worker", each->worker,
                                 "instance", lw_json_string(each->instance), "outcome",
                                 each->outcome, "previous_version", reply->previous,
                                 "config_version", reply->version, "refusal", reply->refusal));
    }
    if (reloaded->instance_count > 0)
        grid_print(call, &grid);
    for (size_t i = 0; i < reloaded->problems.count; i++)
        cli_note(call, "%s", reloaded->problems.items[i]);
    if (reloaded->verdict == LW_RELOAD_DROP)
        cli_note(call, "No instance changed its config.");
    cli_put(call, "dry_run", json_boolean(call->op->dry_run));
    cli_put(call, "applied", json_boolean(reloaded->verdict == LW_RELOAD_APPLY));
    cli_put(call, "instances", instances);
    cli_put(call, "problems", cli_json_texts(reloaded->problems));
}

void cli_note_realm_differences(struct cli_call *call, const struct lw_reloaded *reloaded)
{
    struct lw_names workers = {0};
    for (size_t i = 0; i < reloaded->instance_count; i++) {
        const char *worker = reloaded->instances[i].worker;
        /* A worker whose instances have all stopped would not answer. */
        if (reloaded->instances[i].reply.applied &&
            (workers.count == 0 || !lw_text_equal(worker, workers.items[workers.count - 1])))
            LW_APPEND(call->arena, workers.items, workers.count, worker);
    }
    struct lw_realm_policy policy = {0};
    struct lw_call aside = *call->op; /* The change has succeeded, whatever this finds. */
    if (workers.count > 0)
        (void)lw_realm_policy_of_all(&aside, workers, &policy);
    struct lw_names differences = lw_realm_policy_differences(call->arena, &policy);
    for (size_t i = 0; i < differences.count; i++)
        cli_note(call, "%s", differences.items[i]);
    cli_put(call, "realm_differences", cli_json_texts(differences));
}
