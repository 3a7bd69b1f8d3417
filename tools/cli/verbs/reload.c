/* `reload`. */
#include "operations/cluster/reload.h"

#include "cli/show/grid.h"
#include "operations/realms/policy.h"

enum {
    TIMEOUT_MAX_S = 3600,
};

static void show(struct cli_call *call, const struct lw_reloaded *reloaded)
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

/* A reload changes no stored realm policy, so it says what realms.yml still waits for. */
static void note_realms(struct cli_call *call, const struct lw_reloaded *reloaded)
{
    struct lw_names workers = {0};
    for (size_t i = 0; i < reloaded->instance_count; i++) {
        const char *worker = reloaded->instances[i].worker;
        if (i == 0 || !lw_text_equal(worker, reloaded->instances[i - 1].worker))
            LW_APPEND(call->arena, workers.items, workers.count, worker);
    }
    struct lw_realm_policy policy;
    struct lw_call aside = *call->op; /* The reload has succeeded, whatever this finds. */
    (void)lw_realm_policy_of_all(&aside, workers, &policy);
    struct lw_names differences = lw_realm_policy_differences(call->arena, &policy);
    for (size_t i = 0; i < differences.count; i++)
        cli_note(call, "%s", differences.items[i]);
    cli_put(call, "realm_differences", cli_json_texts(differences));
}

static bool run(struct cli_call *call)
{
    double timeout_s = 0; /* The frame has passed it on, but a reload's range is narrower. */
    if (!cli_number(call, "--timeout", 0.1, TIMEOUT_MAX_S, &timeout_s))
        return false;
    struct lw_reloaded reloaded;
    bool done = lw_reload_workers(call->op, cli_list(call, "WORKER"), &reloaded);
    if (done || reloaded.instance_count > 0)
        show(call, &reloaded);
    if (done && reloaded.verdict == LW_RELOAD_APPLY)
        note_realms(call, &reloaded);
    return done && reloaded.problems.count == 0;
}

CLI_TOPIC(
    reload, "Cluster",
    {
        .words = "reload",
        .arguments = "[WORKER...]",
        .summary = "Have every instance read its config folder again",
        .help = "Each instance reads its own folder, so copy the files to every host first. The "
                "reload applies everywhere or nowhere: every instance must answer, none may find "
                "a new error, and those of each worker must find the same files. Otherwise it "
                "exits with 1. With no WORKER, it reloads all.",
        .flags = {{.name = "--dry-run", .help = "have them read the folder, and change nothing"},
                  {.name = "--actor",
                   .value = "NAME",
                   .help = "who asks, for the logs (default: your login)"},
                  {.name = "--reason", .value = "TEXT", .help = "why, for the audit log"},
                  {.name = "--timeout",
                   .value = "SECONDS",
                   .help = "how long to wait for the answers (default: 30)"}},
        .examples = {"reload crates --dry-run", "reload"},
        .reach = CLI_LIVE,
        .run = run,
    });
