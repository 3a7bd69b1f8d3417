/* `season`: resets of chosen ledgers, for everyone. */
#include "operations/balances/season_undo.h"

#include "base/decimal.h"
#include "base/words.h"
#include "cli/show/grid.h"
#include "game/workers.h"

static json_t *show_losses(struct cli_call *call, const char *verb,
                           const struct lw_season_loss *losses, size_t count)
{
    json_t *resets = json_array();
    for (const struct lw_season_loss *loss = losses; loss < losses + count; loss++) {
        int64_t unit = lw_ledger_unit(loss->part->ledger);
        const char *name = lw_ledger_part_text(call->arena, loss->part);
        cli_print(call, "%s %s: %s, %s in all.\n", verb, name,
                  words_count(call->arena, loss->balances, "balance"),
                  lw_decimal_format(call->arena, loss->amount, unit, true));
        json_array_append_new(resets,
                              json_pack("{s:o, s:I, s:s}", "reset", lw_json_string(name),
                                        "balances", (json_int_t)loss->balances, "amount",
                                        lw_decimal_format(call->arena, loss->amount, unit, false)));
    }
    return resets;
}

static json_t *show_start(struct cli_call *call, const struct lw_season_at_worker *at)
{
    bool before = at->season->started_at_ms != 0;
    json_t *json = json_pack("{s:s, s:b}", "worker", at->worker, "started_before", before);
    if (before)
        cli_print(call, "%s: '%s' started on %s, and resets nothing more.\n", at->worker,
                  at->season->name, cli_time(call->arena, at->season->started_at_ms));
    else if (call->op->dry_run)
        json_object_set_new(json, "resets",
                            show_losses(call, "Would reset", at->losses, at->loss_count));
    else
        cli_print(call, "%s: '%s' has started. Reset %s.\n", at->worker, at->season->name,
                  words_count(call->arena, at->swept, "player"));
    if (!call->op->dry_run)
        json_object_set_new(json, "swept", json_integer((json_int_t)at->swept));
    return json;
}

static bool start(struct cli_call *call)
{
    struct lw_seasons started;
    if (cli_has(call, "--realm") && call->op->realm[0] == '\0')
        return cli_usage_error(call, "--realm is empty. Leave it out to reset shared ledgers.");
    bool done =
        lw_season_start(call->op, cli_text(call, "NAME"), cli_list(call, "--reset"), &started);
    json_t *workers = json_array();
    cli_put(call, "workers", workers);
    for (size_t i = 0; i < started.count; i++)
        json_array_append_new(workers, show_start(call, &started.items[i]));
    return done;
}

static bool undo(struct cli_call *call)
{
    struct lw_season_undone undone;
    if (!lw_season_undo(call->op, cli_text(call, "NAME"), &undone))
        return false;
    cli_put(call, "restored",
            show_losses(call, call->op->dry_run ? "Would give back" : "Gave back", undone.restored,
                        undone.reset_count));
    cli_put(call, "players", json_integer((json_int_t)undone.players));
    cli_put(call, "done_before", json_integer((json_int_t)undone.done_before));
    if (undone.done_before > 0)
        cli_print(call, "An earlier run had already reached %s.\n",
                  words_count(call->arena, undone.done_before, "player"));
    return true;
}

static json_t *list_season(struct grid *grid, const char *worker, const Season *season)
{
    const char **resets = LW_ALLOC(grid->arena, const char *, season->n_resets);
    for (size_t i = 0; i < season->n_resets; i++)
        resets[i] = lw_ledger_part_text(grid->arena, season->resets[i]);
    const char *name = lw_text_format(grid->arena, "%s%s", season->name,
                                      season->undone_at_ms != 0 ? " (undone)" : "");
    GRID_ROW(grid, name, season->realm[0] != '\0' ? season->realm : "-", worker,
             cli_time(grid->arena, season->started_at_ms), season->actor,
             lw_text_join(grid->arena, resets, season->n_resets, ", "));
    json_t *json = cli_json(season);
    json_object_set_new(json, "worker", json_string(worker));
    return json;
}

static bool list(struct cli_call *call)
{
    struct lw_seasons found;
    if (!lw_seasons_list(call->op, &found))
        return false;
    struct grid grid = GRID(call->arena, "Season", "Realm", "Worker", "Started", "By", "Reset");
    json_t *seasons = json_array();
    cli_put(call, "seasons", seasons);
    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(seasons,
                              list_season(&grid, found.items[i].worker, found.items[i].season));
    if (found.count > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "No season has started.\n");
    return true;
}

CLI_TOPIC(
    season, "Seasons",
    {
        .words = "season start",
        .arguments = "NAME",
        .summary = "Set chosen ledgers to 0 for every player",
        .help = "A ledger is coins, keys, openings, fragments, skill or group; skills is the last "
                "two. With an id, "
                "as in keys:vote, only that crate, skill or group is reset. All else stays.\n\n"
                "A ledger that realms keep separate is reset for one realm at a time. A realm's "
                "season cannot reset a shared ledger.\n\n"
                "The reset holds at once. The verb then waits until every player's is in "
                "the audit log. A NAME that has started resets nothing more.",
        .flags = {{"--reset", "LEDGER[:ID]", "what to reset", .repeats = true},
                  {"--realm", "REALM",
                   "reset only this realm; with no --reset, all that it keeps separate"},
                  CLI_REQUIRED_REASON_FLAG},
        .examples = {"season start spring --reset fragments --reset keys:vote --reason wipe",
                     "season start s2 --realm skyblock --reset fragments --reason wipe"},
        .reach = CLI_CHANGES,
        .run = start,
    },
    {
        .words = "season undo",
        .arguments = "NAME",
        .summary = "Give every player back what a season reset, within 30 days of its start",
        .help = "Players keep what they have earned since, and a level goes back up unless they "
                "have passed it. A later season that reset the same balances must be undone first. "
                "If it is cut short, run it again. A repeat gives nothing more.",
        .flags = {CLI_REQUIRED_REASON_FLAG, {"--realm", "REALM", "the realm whose season it is"}},
        .examples = {"season undo spring --reason too-early --dry-run"},
        .reach = CLI_CHANGES,
        .run = undo,
    },
    {
        .words = "season list",
        .summary = "List the seasons that have started",
        .examples = {"season list"},
        .reach = CLI_ASKS,
        .run = list,
    });
