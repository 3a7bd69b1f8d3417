/* `check`: every worker's loader on one folder, and all that they find. */
#include "base/words.h"
#include "cli/show/findings.h"
#include "game/workers.h"
#include "tools/cli/survey/survey.h"

static void add_counts(const struct lw_report *report, const struct lw_config_count *count,
                       json_t *counts, struct grid *grid)
{
    for (; count != NULL && count->kind != NULL; count++) {
        int64_t total = (int64_t)lw_report_total(report, count->kind);
        json_object_set_new(counts, count->kind, json_integer(total));
        grid_cell(grid, count->title);
        grid_cell(grid, words_integer(grid->arena, total));
    }
}

static void show_counts(struct cli_call *call, const struct lw_report *report)
{
    json_t *counts = json_object();
    cli_put(call, "counts", counts);
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "", false);
    grid_column(&grid, "", true);
    add_counts(report, LW_CONFIG_COUNTS({"realms", "Realms"}), counts, &grid);
    for (size_t i = 0; lw_workers[i] != NULL; i++)
        add_counts(report, lw_workers[i]->config_counts, counts, &grid);
    grid_print(call, &grid);
}

static bool check(struct cli_call *call)
{
    const char *folder = cli_text(call, "DIR");
    const char *old_folder = cli_text(call, "--against");
    if (!survey_is_folder(call, folder) ||
        (old_folder != NULL && !survey_is_folder(call, old_folder)))
        return false;
    struct survey survey = survey_folder(call->arena, folder);
    survey_check_folder(&survey);
    const struct lw_report *report = survey.report;
    cli_show_findings(call, "warning", report->warnings);
    cli_show_findings(call, "error", report->errors);
    show_counts(call, report);
    survey_show_defaults(call, &survey);
    if (old_folder != NULL) {
        struct survey old = survey_folder(call->arena, old_folder);
        survey_show_changes(call, survey_sheet(&old), survey_sheet(&survey));
    }
    cli_print(call, "%s, %s.\n", words_count(call->arena, report->errors.count, "error"),
              words_count(call->arena, report->warnings.count, "warning"));
    return report->errors.count == 0;
}

CLI_TOPIC(check, "Config",
          {
              .words = "check",
              .arguments = "DIR",
              .summary = "Find every error in a config folder",
              .help = "Reads the folder as each worker would. A server's plugins/ folder is one. "
                      "An error disables what its file defines, and makes the exit code 1. A "
                      "warning is about something that runs, but perhaps not as meant.",
              .flags = {{"--against", "OLD_DIR", "also list each chance and price that differs"}},
              .examples = {"check /srv/survival/plugins", "check new --against /etc/lootworks"},
              .run = check,
          });
