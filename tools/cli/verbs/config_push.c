/* `config push`, `config rollback`, `config history` and `config pull`. */
#include "base/words.h"
#include "cli/show/findings.h"
#include "cli/show/reloaded.h"
#include "operations/config/publish.h"
#include "tools/cli/survey/survey.h"

static json_t *version_json(const ConfigChange *change)
{
    return change != NULL && change->version[0] != '\0' ? lw_json_string(change->version)
                                                        : json_null();
}

static const char *version_text(struct lw_arena *arena, const ConfigChange *change)
{
    return change->version[0] != '\0' ? lw_text_format(arena, "Version %s", change->version)
                                      : "Each instance's own folder";
}

static void add_file_change(struct grid *grid, json_t *list, const char *path, const char *change)
{
    GRID_ROW(grid, change, path);
    json_array_append_new(list,
                          json_pack("{s:o, s:s}", "path", lw_json_string(path), "change", change));
}

/* Not every edit changes a chance or a price. Both lists are sorted by path. */
static void show_files(struct cli_call *call, const struct lw_folder *old,
                       const struct lw_folder *new)
{
    json_t *list = json_array();
    cli_put(call, "files", list);
    struct grid grid = GRID(call->arena, "", "File");
    for (size_t i = 0, j = 0; i < old->file_count || j < new->file_count;) {
        int order = i == old->file_count   ? 1
                    : j == new->file_count ? -1
                                           : strcmp(old->files[i].path, new->files[j].path);
        if (order < 0)
            add_file_change(&grid, list, old->files[i].path, "removed");
        else if (order > 0)
            add_file_change(&grid, list, new->files[j].path, "added");
        else if (old->files[i].size != new->files[j].size ||
                 memcmp(old->files[i].text, new->files[j].text, new->files[j].size) != 0)
            add_file_change(&grid, list, new->files[j].path, "changed");
        i += order <= 0;
        j += order >= 0;
    }
    if (json_array_size(list) > 0)
        grid_print(call, &grid);
}

/* The instances' folders are on other machines, so this machine's folder stands in for them. */
static struct survey survey_version(struct cli_call *call, const struct lw_snapshot *files)
{
    if (files != NULL)
        return survey_files(call->arena, &files->folder);
    const char *folder = call->settings->config;
    cli_print(call, "The instances' folders are not known here, so this compares with %s.\n",
              *folder != '\0' ? folder : "the defaults");
    return survey_folder(call->arena, folder);
}

static void show_plan(struct cli_call *call, const struct lw_config_plan *plan)
{
    cli_put(call, "version", version_json(plan->change != NULL ? plan->change : plan->earlier));
    cli_put(call, "previous_version", version_json(plan->history.current));
    cli_put(call, "repeated", json_boolean(plan->repeated));
    cli_put(call, "changes", json_array());
    cli_put(call, "files", json_array());
    if (plan->change == NULL)
        return;
    if (plan->before != NULL && plan->after != NULL)
        show_files(call, &plan->before->folder, &plan->after->folder);
    struct survey before = survey_version(call, plan->before);
    struct survey after = survey_version(call, plan->after);
    survey_show_defaults(call, &after);
    survey_show_changes(call, survey_sheet(&before), survey_sheet(&after));
    (void)fflush(call->out);
}

static bool publish(struct cli_call *call, const struct lw_config_plan *plan)
{
    show_plan(call, plan);
    struct lw_reloaded result;
    bool done = lw_config_publish(call->op, plan, &result);
    cli_show_reloaded(call, &result);
    if (plan->repeated)
        cli_print(call, "This request was carried out before, so nothing has changed.\n");
    else if (plan->change == NULL)
        cli_print(call, "%s is in force already.\n", version_text(call->arena, plan->earlier));
    else if (result.verdict == LW_RELOAD_APPLY)
        cli_print(call, "%s is now in force.\n", version_text(call->arena, plan->change));
    if (done && result.verdict == LW_RELOAD_APPLY)
        cli_note_realm_differences(call, &result);
    return done && result.problems.count == 0;
}

static bool push(struct cli_call *call)
{
    struct lw_config_push request = {cli_text(call, "DIR"), cli_has(call, "--allow-errors"),
                                     cli_has(call, "--allow-removal")};
    cli_put(call, "applied", json_false());
    if (!survey_is_folder(call, request.folder))
        return false;
    struct lw_config_plan plan;
    bool planned = lw_config_plan_push(call->op, request, &plan);
    cli_show_findings(call, "warning", plan.findings->warnings);
    cli_show_findings(call, "error", plan.findings->errors);
    return planned && publish(call, &plan);
}

static bool rollback(struct cli_call *call)
{
    struct lw_config_rollback request = {cli_text(call, "VERSION"), cli_has(call, "--to-folders")};
    if (request.version != NULL && request.to_folders)
        return cli_usage_error(call, "Give a VERSION or --to-folders, not both.");
    cli_put(call, "applied", json_false());
    struct lw_config_plan plan;
    return lw_config_plan_rollback(call->op, request, &plan) && publish(call, &plan);
}

static bool history(struct cli_call *call)
{
    struct lw_config_history all;
    if (!lw_config_history_intact(call->op, &all))
        return false;
    if (all.denial != NULL)
        return cli_fail(call, "%s", all.denial);
    json_t *list = json_array();
    cli_put(call, "current", version_json(all.current));
    cli_put(call, "versions", list);
    struct grid grid =
        GRID(call->arena, ">#", "Version", "Time (UTC)", "Action", "By", ">Files", "Reason");
    for (size_t number = all.count; number > 0; number--) {
        const ConfigChange *change = all.changes[number - 1];
        const char *action = change->is_rollback ? "rollback" : "push";
        GRID_ROW(&grid, words_integer(call->arena, number),
                 change->version[0] != '\0' ? change->version : "(folders)",
                 cli_time(call->arena, change->time_ms), action, change->actor,
                 words_integer(call->arena, change->file_count), change->reason);
        json_array_append_new(
            list, json_pack("{s:I, s:o, s:b, s:s, s:I, s:o, s:o, s:o, s:I, s:I}", "number",
                            (json_int_t)number, "version", version_json(change), "current",
                            number == all.count, "action", action, "time_ms",
                            (json_int_t)change->time_ms, "actor", lw_json_string(change->actor),
                            "reason", lw_json_string(change->reason), "request_id",
                            lw_json_string(change->request_id), "file_count",
                            (json_int_t)change->file_count, "error_count",
                            (json_int_t)change->error_count));
    }
    if (all.count == 0) {
        cli_print(call, "No config has been pushed. The instances read their folders.\n");
        return true;
    }
    grid_print(call, &grid);
    cli_print(call, "%s is in force.\n", version_text(call->arena, all.current));
    return true;
}

static bool pull(struct cli_call *call)
{
    struct lw_config_history all;
    if (!lw_config_history_intact(call->op, &all))
        return false;
    const char *folder = cli_text(call, "DIR");
    const ConfigChange *change = lw_config_find(call->op, &all, cli_text(call, "VERSION"));
    const struct lw_snapshot *files = change != NULL ? lw_config_files(call->op, change) : NULL;
    if (files == NULL || !lw_config_save(call->op, files, folder))
        return false;
    cli_put(call, "version", version_json(change));
    cli_put(call, "file_count", json_integer((json_int_t)files->folder.file_count));
    cli_print(call, "Wrote %s of version %s to %s.\n",
              words_count(call->arena, files->folder.file_count, "file"), files->version, folder);
    return true;
}

CLI_TOPIC(
    config_push, "Config",
    {
        .words = "config push",
        .arguments = "DIR",
        .summary = "Check a config folder, and put it in force on every instance",
        .help = "Shows each chance and price that changes, and publishes the files through Kafka "
                "as one version. Every running instance must load it before any switches. One "
                "that starts later needs no files.\n\n"
                "It publishes only the files that workers read, so never lootworks.yml, tebex.yml "
                "or a secret. It refuses a folder with an error that the version in force does "
                "not have.",
        .flags = {{"--allow-errors", NULL, "push it with its errors, which switch entries off"},
                  {"--allow-removal", NULL,
                   "push it although it lacks a whole part of the version in force, such as "
                   "crates/"}},
        .examples = {"config push /srv/survival/plugins --dry-run",
                     "config push new --reason 'autumn crate'"},
        .reach = CLI_CHANGES,
        .run = push,
    },
    {
        .words = "config rollback",
        .arguments = "[VERSION]",
        .summary = "Put an earlier pushed config back in force",
        .help = "VERSION is a version or a number from `config history`. Without it, each "
                "rollback goes one push further back. What was paid under the later version stays "
                "paid.",
        .flags = {{"--to-folders", NULL, "have each instance read its own config folder again"}},
        .examples = {"config rollback --reason 'wrong price'", "config rollback 3 --dry-run"},
        .reach = CLI_CHANGES,
        .run = rollback,
    },
    {
        .words = "config history",
        .summary = "List every config push and rollback, newest first",
        .help = "Each result and audit event names its version as config_version.",
        .examples = {"config history --json"},
        .reach = CLI_LIVE,
        .run = history,
    },
    {
        .words = "config pull",
        .arguments = "DIR [VERSION]",
        .summary = "Write the files of a pushed config into a new folder",
        .help = "VERSION is a version or a number from `config history`. The default is the one in "
                "force.",
        .examples = {"config pull current", "config pull old 3"},
        .reach = CLI_LIVE,
        .run = pull,
    });
