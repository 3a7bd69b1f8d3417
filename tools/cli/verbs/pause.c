/* `pause` and `resume`, for workers or for one crate. */
#include "operations/admin/admin.h"
#include "operations/admin/crate_pause.h"
#include "proto/admin.h"
#include "proto/crates.h"

/*
 * The first partition passes the command on in the transaction that answers us. Our query then
 * comes after it in every partition, so when all have answered, no later request can miss it.
 */
static bool switch_worker(struct cli_call *call, const char *worker, bool paused, bool *was_paused)
{
    SetPause *set = LW_NEW(call->arena, SetPause);
    set->paused = paused;
    set->reason = admin_reason(call);
    set->dry_run = admin_dry_run(call);
    struct cli_request request = {
        .worker = worker, .subject = CLI_PARTITION_SUBJECT "0", .body = set};
    struct cli_values subjects;
    if (!cli_partition_subjects(call, worker, &subjects) || !admin_ask(call, &request))
        return false;
    *was_paused = ((const PartitionState *)request.result)->paused;
    const struct cli_request *answers = admin_partitions(call, call->arena, worker, subjects);
    for (size_t i = 0; answers != NULL && !set->dry_run && i < subjects.count; i++)
        if (((const PartitionState *)answers[i].result)->paused != paused)
            return cli_fail(call, "Somebody else has just %s %s.", paused ? "resumed" : "paused",
                            worker);
    return answers != NULL;
}

static bool switch_crate(struct cli_call *call, bool paused, bool *was_paused)
{
    GetCrateStats *get = LW_NEW(call->arena, GetCrateStats);
    get->crate = LW_BORROW(cli_text(call, "--crate"));
    struct cli_request query = {.worker = "crates", .subject = CLI_NOBODY, .body = get};
    if (!admin_ask_all(call, call->arena, &query, 1))
        return false;
    /* A crate whose file is gone has no stats, and can still be resumed. */
    *was_paused = query.result == NULL || ((const CrateStats *)query.result)->paused;
    if (admin_dry_run(call))
        return admin_applied(call, &query);
    return crate_pause_set(call, get->crate, paused);
}

static void report(struct cli_call *call, const char *name, bool paused, bool was_paused)
{
    const char *change = admin_dry_run(call) ? "would be" : "is now";
    cli_print(call, "%s %s %s.\n", name, paused == was_paused ? "was already" : change,
              paused ? "paused" : "running");
    json_object_set_new(json_object_get(call->json, "was_paused"), name, json_boolean(was_paused));
}

static bool can_pause(const struct lw_worker *worker)
{
    for (size_t i = 0; i < worker->command_count; i++)
        if (worker->commands[i].pausable)
            return true;
    return false;
}

static bool switch_to(struct cli_call *call, bool paused)
{
    struct cli_values workers = cli_list(call, "WORKER");
    const char *crate = cli_text(call, "--crate");
    if (crate != NULL &&
        (workers.count > 1 || (workers.count == 1 && !lw_text_equal(workers.items[0], "crates"))))
        return cli_usage_error(call, "--crate goes with no worker but crates.");
    for (size_t i = 0; i < workers.count; i++)
        if (!can_pause(admin_worker(workers.items[i])))
            return cli_usage_error(call, "The %s worker starts nothing, so it has no pause.",
                                   workers.items[i]);
    cli_put(call, "paused", json_boolean(paused));
    cli_put(call, "was_paused", json_object());
    bool was_paused = false;
    if (crate != NULL) {
        if (!switch_crate(call, paused, &was_paused))
            return false;
        report(call, crate, paused, was_paused);
        return true;
    }
    if (workers.count == 0 && !admin_present_workers(call, &workers))
        return false;
    for (size_t i = 0; i < workers.count; i++) {
        if (!can_pause(admin_worker(workers.items[i])))
            continue;
        if (!switch_worker(call, workers.items[i], paused, &was_paused))
            return false;
        report(call, workers.items[i], paused, was_paused);
    }
    return true;
}

static bool pause_all(struct cli_call *call)
{
    return switch_to(call, true);
}

static bool resume_all(struct cli_call *call)
{
    return switch_to(call, false);
}

CLI_TOPIC(pause, "Cluster",
          {
              .words = "pause",
              .arguments = "[WORKER...]",
              .summary = "Refuse new requests, and still settle the open ones",
              .help = "With no WORKER and no --crate, it pauses every worker. Stakes come back, "
                      "grants are still paid, and the mailbox goes on. A pause outlasts restarts.",
              .flags = {{"--crate", "CRATE", "only this crate"},
                        {"--reason", "TEXT",
                         "why: audited, and shown to players of a paused worker"},
                        ADMIN_DRY_RUN_FLAG},
              .examples = {"pause enchant --reason maintenance", "pause --crate vote"},
              .reach = CLI_CHANGES,
              .run = pause_all,
          },
          {
              .words = "resume",
              .arguments = "[WORKER...]",
              .summary = "End a pause",
              .help = "With no WORKER and no --crate, it resumes every worker. A crate that was "
                      "paused by itself stays so until it is named.",
              .flags = {{"--crate", "CRATE", "only this crate"},
                        {"--reason", "TEXT", "why, for the audit log"},
                        ADMIN_DRY_RUN_FLAG},
              .examples = {"resume enchant", "resume --crate vote"},
              .reach = CLI_CHANGES,
              .run = resume_all,
          });
