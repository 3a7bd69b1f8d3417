/* `reload`. */
#include "cli/show/reloaded.h"

enum {
    TIMEOUT_MAX_S = 3600,
};

static bool run(struct cli_call *call)
{
    double timeout_s = 0; /* The frame has passed it on, but a reload's range is narrower. */
    if (!cli_number(call, "--timeout", 0.1, TIMEOUT_MAX_S, &timeout_s))
        return false;
    struct lw_reloaded reloaded;
    bool done = lw_reload_workers(call->op, cli_list(call, "WORKER"), &reloaded);
    if (done || reloaded.instance_count > 0)
        cli_show_reloaded(call, &reloaded);
    if (done && reloaded.verdict == LW_RELOAD_APPLY)
        cli_note_realm_differences(call, &reloaded);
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
                "exits with 1. With no WORKER, it reloads all. While a pushed config is in force, "
                "use `config push` instead.",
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
