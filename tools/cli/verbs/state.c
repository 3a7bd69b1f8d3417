/* `state backup`, `state restore`, `state reconcile` and `state mend`. */
#include <inttypes.h>

#include "base/words.h"
#include "cli/outfile.h"
#include "operations/backup/backup.h"

/* Puts the counts in the JSON, and returns them in words. */
static const char *report(struct cli_call *call, const struct archive_counts *counts)
{
    static const struct {
        BackupTopic topic;
        const char *key;
    } parts[] = {{BACKUP_TOPIC_NONE, "workers"},
                 {BACKUP_TOPIC_STATE, "rows"},
                 {BACKUP_TOPIC_COMMANDS, "commands"},
                 {BACKUP_TOPIC_AUDIT, "events"},
                 {BACKUP_TOPIC_DEAD_LETTERS, "dead_letters"}};
    for (size_t i = 0; i < LW_COUNT(parts); i++)
        cli_put(call, parts[i].key, json_integer((json_int_t)counts->of[parts[i].topic]));
    return archive_counts_text(call->arena, counts);
}

static bool run_backup(struct cli_call *call)
{
    const char *path = cli_text(call, "FILE");
    struct outfile file;
    if (!outfile_open(call, path, &file))
        return false;
    struct archive_counts counts;
    if (!outfile_close(call, &file,
                       lw_backup(call->op, file.out, !cli_has(call, "--no-audit"), &counts)))
        return false;
    cli_print(call, "Wrote %s: %s.\n", path, report(call, &counts));
    return true;
}

static bool run_restore(struct cli_call *call)
{
    cli_put(call, "dry_run", json_boolean(call->op->dry_run));
    struct lw_restored restored;
    if (!lw_restore(call->op, cli_text(call, "FILE"), &restored))
        return false;
    json_t *partitions = json_object();
    cli_put(call, "partitions", partitions);
    cli_put(call, "written", json_integer((json_int_t)restored.written));
    cli_print(call, "%s under the prefix '%s': %s.\n",
              call->op->dry_run ? "Would restore" : "Restored", call->settings->prefix,
              report(call, &restored.layout.counts));
    for (size_t i = 0; i < LW_COUNT(restored.layout.workers); i++) {
        const struct layout_worker *worker = &restored.layout.workers[i];
        if (worker->present)
            json_object_set_new(partitions, worker->name, json_integer(worker->partitions));
        if (layout_moves(worker))
            cli_print(call, "  %s goes from %" PRId32 " partitions to %" PRId32 ".\n", worker->name,
                      worker->progress.partition_count, worker->partitions);
    }
    cli_print(call,
              "If this replaces a cluster whose audit log still exists, start the workers and run "
              "`lootworks state reconcile` before any game server or shop connects.\n");
    return true;
}

static bool run_reconcile(struct cli_call *call)
{
    struct lw_reconciled done;
    if (!lw_reconcile(call->op, cli_text(call, "FILE"), cli_text(call, "--from"), &done))
        return false;
    const struct {
        const char *key;
        uint64_t count;
        const char *label;
        bool is_known_in_dry_run;
    } rows[] = {{"events", done.events, "Events after the backup", true},
                {"players", done.players, "Players whom they are about", true},
                {"subjects", done.subjects, "Players' balances set, at one worker each", false},
                {"orders", done.orders, "Order lines that will not pay again", false},
                {"withdrawn", done.withdrawn, "Deliveries withdrawn", false},
                {"deposited", done.deposited, "Deliveries carried over", false},
                {"cases", done.cases, "Cases opened", false},
                {"closed_cases", done.closed_cases, "Cases closed", false},
                {"rows", done.rows, "Other records carried over, such as daily claims", false},
                {"erased", done.erased, "Players erased again", false},
                {"seasons", done.seasons, "Seasons started, at one worker each", false}};
    cli_put(call, "dry_run", json_boolean(call->op->dry_run));
    if (call->op->dry_run)
        cli_print(call, "The checks passed, and nothing was changed.\n");
    for (size_t i = 0; i < LW_COUNT(rows); i++) {
        if (call->op->dry_run && !rows[i].is_known_in_dry_run)
            continue;
        cli_put(call, rows[i].key, json_integer((json_int_t)rows[i].count));
        cli_print(call, "%s: %" PRIu64 "\n", rows[i].label, rows[i].count);
    }
    cli_put(call, "undecided", cli_json_texts(done.undecided));
    for (size_t i = 0; i < done.undecided.count; i++)
        cli_print(call, "The old log does not show that this was applied. Trace it there: %s\n",
                  done.undecided.items[i]);
    cli_put(call, "omitted", cli_json_texts(done.omitted));
    for (size_t i = 0; i < done.omitted.count; i++)
        cli_print(call, "This row was too large for the old log, so check it by hand: %s\n",
                  done.omitted.items[i]);
    return true;
}

static bool run_mend(struct cli_call *call)
{
    cli_put(call, "dry_run", json_boolean(call->op->dry_run));
    struct lw_mended mended;
    if (!lw_mend_state(call->op, cli_text(call, "WORKER"), cli_has(call, "--force"), &mended))
        return false;
    cli_put(call, "rows", json_integer((json_int_t)mended.rows));
    cli_print(call, "%s %s from Redis to %s.\n", call->op->dry_run ? "Would copy" : "Copied",
              words_count(call->arena, mended.rows, "row"), mended.topic);
    return true;
}

CLI_TOPIC(
    state, "Cluster",
    {
        .words = "state backup",
        .arguments = "FILE",
        .summary = "Write every row, undecided command, audit event and dead letter to a file",
        .help = "The workers can go on. The file is one consistent cut across all of them, and "
                "appears only once it is whole. It has neither your config nor the dice secret.",
        .flags = {{"--no-audit", NULL, "leave out the audit log, which is most of it"}},
        .examples = {"state backup lootworks.backup"},
        .reach = CLI_LIVE,
        .run = run_backup,
    },
    {
        .words = "state restore",
        .arguments = "FILE",
        .summary = "Fill new topics from a backup, with any partition count",
        .help = "It creates the topics that are missing, and refuses any that hold other "
                "records. If it is cut short, run it again; no worker starts until it ends.",
        .flags = {CLI_DRY_RUN_FLAG},
        .examples = {"state restore lootworks.backup --prefix lootworks2 "
                     "--topics-partitions 24"},
        .reach = CLI_LIVE,
        .settings = {"--topics-"},
        .run = run_restore,
    },
    {
        .words = "state reconcile",
        .arguments = "FILE",
        .summary = "After a restore, apply what the old audit log records since the backup",
        .help =
            "It sets balances, debts and stock to the old log's last ones, keeps its orders from "
            "paying again, withdraws the deliveries that players received, and carries over "
            "those that still waited. It also repeats erasures, seasons and pauses, and carries "
            "over "
            "cases, boosters, daily claims, pity, waiting grants, imports and the desk's "
            "tokens.\n\n"
            "The restored workers must run. The old ones, the game servers and the shops must "
            "not. Running it again changes nothing.",
        .flags = {{"--from", "PREFIX", "the prefix that the backup was taken from",
                   .required = true},
                  {"--reason", "TEXT", "why, for the audit events that set balances"},
                  CLI_DRY_RUN_FLAG},
        .examples = {"state reconcile lootworks.backup --from lootworks --prefix lootworks2"},
        .reach = CLI_ASKS,
        .run = run_reconcile,
    },
    {
        .words = "state mend",
        .arguments = "WORKER",
        .summary = "Fill a state topic that was deleted and made again, from Redis",
        .help = "Stop that worker first. It refuses unless Redis's copy is whole, and as recent as "
                "the last commands that were decided. If it is cut short, run it again.",
        .flags = {{"--force", NULL, "take a copy that is not known to be recent"},
                  CLI_DRY_RUN_FLAG},
        .examples = {"state mend crates"},
        .reach = CLI_LIVE,
        .run = run_mend,
    });
