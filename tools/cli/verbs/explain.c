/* `explain`: the whole config. Its forms for one crate, boss and so on are with those verbs. */
#include "cli/config.h"
#include "tools/cli/survey/survey.h"

static bool explain(struct cli_call *call)
{
    bool html = cli_has(call, "--html");
    const char *title = cli_text(call, "--title");
    if (html && call->wants_json)
        return cli_usage_error(call, "Give --html or --json, not both.");

    struct survey survey = survey_files(call->arena, call->config);
    cli_note_config_errors(call, survey.report);
    if (html)
        survey_write_page(call->out, survey_sheet(&survey),
                          title != NULL ? title : "Odds and prices");
    else
        cli_show_sheet(call, survey_sheet(&survey));
    return true;
}

CLI_TOPIC(explain, "Config",
          {
              .words = "explain",
              .summary = "Show every chance and price in the config",
              .flags = {{"--html", NULL, "write the page that a network publishes for its players"},
                        {"--title", "TEXT", "the page's heading", .needs = "--html"}},
              .examples = {"explain --config /srv/survival/plugins",
                           "explain --html --title Odds > odds.html"},
              .reach = CLI_READS_CONFIG,
              .run = explain,
          });
