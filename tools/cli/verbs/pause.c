/* `pause` and `resume`, for workers or for one crate. */
#include "operations/cluster/pause.h"
#include "operations/crate_stock.h"

#include "cli/call.h"
#include "operations/workers.h"
#include "proto/crates.h"

static void report(struct cli_call *call, const char *name, bool paused, bool was_paused)
{
    const char *change = call->op->dry_run ? "would be" : "is now";
    cli_print(call, "%s %s %s.\n", name, paused == was_paused ? "was already" : change,
              paused ? "paused" : "running");
    json_object_set_new(json_object_get(call->json, "was_paused"), name, json_boolean(was_paused));
}

static bool switch_crate(struct cli_call *call, const char *crate, bool paused)
{
    struct lw_names workers = cli_list(call, "WORKER");
    GetCrateStats *get = LW_NEW(call->arena, GetCrateStats);
    get->crate = LW_BORROW(crate);
    if (workers.count > 1 || (workers.count == 1 && !lw_text_equal(workers.items[0], "crates")))
        return cli_usage_error(call, "--crate goes with no worker but crates.");
    struct lw_request query = {.subject = LW_NOBODY, .body = get, .fresh_id = true};
    if (!lw_ask_all(call->op, &query, 1) ||
        !(call->op->dry_run ? lw_all_applied(call->op, &query, 1)
                            : lw_crate_pause(call->op, crate, paused)))
        return false;
    /* A crate whose file is gone has no stats, and can still be resumed. */
    report(call, crate, paused, query.result == NULL || ((const CrateStats *)query.result)->paused);
    return true;
}

static bool switch_to(struct cli_call *call, bool paused)
{
    cli_put(call, "paused", json_boolean(paused));
    cli_put(call, "was_paused", json_object());
    if (cli_has(call, "--crate"))
        return switch_crate(call, cli_text(call, "--crate"), paused);
    struct lw_paused result;
    bool done = lw_pause(call->op, cli_list(call, "WORKER"), paused, &result);
    for (size_t i = 0; i < result.count; i++)
        report(call, result.workers[i].name, paused, result.workers[i].was_paused);
    return done;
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
                        CLI_DRY_RUN_FLAG},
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
                        CLI_DRY_RUN_FLAG},
              .examples = {"resume enchant", "resume --crate vote"},
              .reach = CLI_CHANGES,
              .run = resume_all,
          });
