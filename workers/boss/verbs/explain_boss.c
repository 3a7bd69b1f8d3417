/* `explain boss`: one boss's phases, health and loot. */
#include "cli/show/sheet.h"
#include "workers/boss/explain.h"

static json_t *phases_json(BossPhaseSummary *const *phases, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(
            list, lw_json_from_message(phases[i], LW_JSON_DEFAULTS | LW_JSON_PROTO_NAMES));
    return list;
}

/* A value that could not be read has a default in its place, which the tables do not show. */
static void note_warnings(struct cli_call *call, const struct lw_findings *warnings,
                          const struct boss_file *boss)
{
    for (size_t i = 0; i < warnings->count; i++) {
        bool concerns_it = false;
        for (size_t j = 0; j < boss->phase_count; j++)
            concerns_it |=
                lw_text_equal(warnings->items[i].place.file, boss->phases[j].file->place.file);
        if (concerns_it)
            cli_note(call, "%s", lw_finding_format(call->arena, &warnings->items[i]));
    }
}

static bool explain(struct cli_call *call)
{
    int64_t level = 1;
    if (!cli_integer(call, "--level", 1, BOSS_LEVEL_MAX, &level))
        return false;
    const struct boss_config *config = cli_load(call, boss_config_load);
    const char *name = lw_path_name(cli_text(call, "FILE"));
    const char *fault = boss_why_not(call->arena, config, name);
    if (fault != NULL)
        return cli_fail(call, "%s", fault);

    const struct boss_file *boss = boss_find(call->arena, config, name);
    if (boss->level == BOSS_LEVEL_DYNAMIC && !cli_has(call, "--level"))
        cli_note(call, "The level of %s is dynamic. This is level 1; --level shows another.",
                 boss->name);
    if (boss->level != BOSS_LEVEL_DYNAMIC && cli_has(call, "--level") && level != boss->level)
        cli_note(call, "%s sets its own level, so --level has no effect.", boss->name);
    note_warnings(call, &config->report->warnings, boss);
    struct lw_sheet sheet = {.arena = call->arena};
    boss_explain_one(&sheet, config, boss, (uint32_t)level);
    cli_show_sheet(call, &sheet);

    BossPhaseSummary **phases = boss_phase_numbers(call->arena, config, boss, (uint32_t)level);
    cli_put_message(call, boss_summary(call->arena, boss));
    cli_put(call, "health_cap", json_real(config->health_cap));
    cli_put(call, "phases", phases_json(phases, boss->phase_count));
    return true;
}

CLI_TOPIC(
    explain_boss, "Config",
    {
        .words = "explain boss",
        .arguments = "FILE",
        .summary = "Show a boss's phases, health and loot",
        .help = "FILE is the name of a file under EliteMobs/custombosses in the config folder.",
        .flags = {{"--level", "N", "the level of the spawn, for a boss whose level is dynamic"}},
        .examples = {"explain boss ember_king.yml", "explain boss cinder_imp --level 30"},
        .reach = CLI_READS_CONFIG,
        .run = explain,
    });
