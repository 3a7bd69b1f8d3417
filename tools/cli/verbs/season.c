/* `season`: resets of chosen ledgers, for everyone. */
#include "audit/event.h"
#include "base/clock.h"
#include "cli/show/grid.h"
#include "cli/show/words.h"
#include "operations/admin/admin.h"
#include "operations/admin/scan.h"
#include "operations/players/amount.h"
#include "operations/support/desk.h"

enum {
    POLL_MS = 100
};

/* One StartSeason for each worker that has a ledger to reset. */
struct plan {
    struct cli_request *requests;
    size_t count;
};

static StartSeason *command_for(struct cli_call *call, struct plan *plan, const char *worker)
{
    for (size_t i = 0; i < plan->count; i++)
        if (lw_text_equal(plan->requests[i].worker, worker))
            return (StartSeason *)plan->requests[i].body;
    StartSeason *start = LW_NEW(call->arena, StartSeason);
    start->name = LW_BORROW(cli_text(call, "NAME"));
    start->reason = admin_reason(call);
    LW_APPEND(call->arena, plan->requests, plan->count,
              {.worker = worker, .subject = CLI_PARTITION_SUBJECT "0", .body = start});
    return start;
}

static bool make_plan(struct cli_call *call, struct plan *plan)
{
    struct cli_values resets = cli_list(call, "--reset");
    for (size_t i = 0; i < resets.count; i++) {
        char *name = lw_text_copy(call->arena, resets.items[i]);
        char *colon = strchr(name, ':');
        /* An unset shell variable must not turn one crate's keys into all keys. */
        if (colon != NULL && colon[1] == '\0')
            return cli_usage_error(call, "--reset %s has no id after its colon.", name);
        if (colon != NULL)
            *colon = '\0';
        const struct lw_worker *worker;
        const struct lw_ledger *ledger = admin_ledger(name, &worker);
        if (ledger == NULL)
            return cli_usage_error(call, "%s", admin_unknown_ledger(call->arena, name));
        LedgerPart *part = LW_NEW(call->arena, LedgerPart);
        part->ledger = LW_BORROW(ledger->name);
        part->id = colon != NULL ? colon + 1 : "";
        StartSeason *start = command_for(call, plan, worker->contract->name);
        LW_APPEND(call->arena, start->resets, start->n_resets, part);
    }
    return true;
}

static bool send_plan(struct cli_call *call, const struct plan *plan, bool dry_run)
{
    for (size_t i = 0; i < plan->count; i++) {
        ((StartSeason *)plan->requests[i].body)->dry_run = dry_run;
        if (!admin_ask(call, &plan->requests[i]))
            return false;
    }
    return true;
}

static const Season *season_named(const PartitionState *state, const char *name)
{
    for (size_t i = 0; i < state->n_seasons; i++)
        if (lw_text_equal(state->seasons[i]->name, name))
            return state->seasons[i];
    return NULL;
}

static bool await_sweep(struct cli_call *call, const char *worker, uint64_t *swept)
{
    struct cli_values subjects;
    if (!cli_partition_subjects(call, worker, &subjects))
        return false;
    struct lw_arena arena = {0};
    const struct cli_request *answers;
    int64_t next_ms = 0;
    while ((answers = admin_partitions(call, &arena, worker, subjects)) != NULL) {
        size_t done = 0;
        *swept = 0;
        for (size_t i = 0; i < subjects.count; i++) {
            const PartitionState *state = answers[i].result;
            bool begun = season_named(state, cli_text(call, "NAME")) != NULL;
            done += begun && !state->sweeping;
            *swept += begun ? state->swept : 0;
        }
        if (done == subjects.count)
            break;
        if (admin_progress_due(&next_ms))
            cli_note(call, "%s: %zu of %zu partitions are swept, with %s so far.", worker, done,
                     subjects.count, words_count(&arena, *swept, "player"));
        lw_arena_reset(&arena);
        lw_clock_sleep_ms(POLL_MS);
    }
    lw_arena_deinit(&arena);
    return answers != NULL;
}

/* What one reset would take. */
struct loss {
    const LedgerPart *part;
    uint64_t balances;
    lw_sum amount;
};

struct losses {
    struct loss *items;
    size_t count;
};

static bool add_losses(void *context, const struct scan_row *row)
{
    const struct losses *losses = context;
    const Head *head = scan_head(row);
    for (size_t i = 0; head != NULL && i < head->n_balances; i++) {
        const Balance *balance = head->balances[i];
        for (struct loss *loss = losses->items; loss < losses->items + losses->count; loss++) {
            if (!lw_text_equal(loss->part->ledger, balance->ledger) ||
                (loss->part->id[0] != '\0' && !lw_text_equal(loss->part->id, balance->id)))
                continue;
            loss->balances++;
            loss->amount += balance->amount;
        }
    }
    return true;
}

static const char *part_text(struct lw_arena *arena, const LedgerPart *part)
{
    return lw_text_format(arena, "%s%s%s", part->ledger, part->id[0] != '\0' ? ":" : "", part->id);
}

static bool preview(struct cli_call *call, const char *worker, const Season *season, json_t *json)
{
    struct losses losses = {0};
    for (size_t i = 0; i < season->n_resets; i++)
        LW_APPEND(call->arena, losses.items, losses.count, {.part = season->resets[i]});
    if (!scan_rows(call, &(struct scan){worker, NULL, scan_wants_heads, add_losses, &losses}))
        return false;
    json_t *resets = json_array();
    json_object_set_new(json, "resets", resets);
    for (const struct loss *loss = losses.items; loss < losses.items + losses.count; loss++) {
        int64_t unit = event_ledger_unit(loss->part->ledger);
        const char *name = part_text(call->arena, loss->part);
        cli_print(call, "Would reset %s: %s, %s in all.\n", name,
                  words_count(call->arena, loss->balances, "balance"),
                  lw_decimal_format(call->arena, loss->amount, unit, true));
        json_array_append_new(resets,
                              json_pack("{s:o, s:I, s:s}", "reset", lw_json_string(name),
                                        "balances", (json_int_t)loss->balances, "amount",
                                        lw_decimal_format(call->arena, loss->amount, unit, false)));
    }
    return true;
}

/* The answer has the season as its worker spells it, with no start time unless it had begun. */
static bool conclude(struct cli_call *call, const struct cli_request *request, json_t *workers)
{
    const StartSeason *start = request->body;
    const Season *season = season_named(request->result, start->name);
    if (season == NULL)
        return cli_fail(call, "The %s worker did not answer with the season.", request->worker);
    bool before = season->started_at_ms != 0;
    json_t *json = json_pack("{s:s, s:b}", "worker", request->worker, "started_before", before);
    json_array_append_new(workers, json);
    if (before)
        cli_print(call, "%s: '%s' started on %s, and resets nothing more.\n", request->worker,
                  start->name, desk_time(call->arena, season->started_at_ms));
    if (start->dry_run)
        return before || preview(call, request->worker, season, json);
    uint64_t swept = 0;
    if (!await_sweep(call, request->worker, &swept))
        return false;
    json_object_set_new(json, "swept", json_integer((json_int_t)swept));
    if (!before)
        cli_print(call, "%s: '%s' has started. The sweep reset %s that no command had.\n",
                  request->worker, start->name, words_count(call->arena, swept, "player"));
    return true;
}

static bool start(struct cli_call *call)
{
    struct plan plan = {0};
    /* Every worker must agree before any begins. */
    if (!make_plan(call, &plan) || !send_plan(call, &plan, true) ||
        (!admin_dry_run(call) && !send_plan(call, &plan, false)))
        return false;
    json_t *workers = json_array();
    cli_put(call, "workers", workers);
    for (size_t i = 0; i < plan.count; i++)
        if (!conclude(call, &plan.requests[i], workers))
            return false;
    return true;
}

static void list_season(struct grid *grid, const char *worker, const Season *season, json_t *all)
{
    const char *resets = "";
    for (size_t i = 0; i < season->n_resets; i++)
        resets = lw_text_format(grid->arena, "%s%s%s", resets, i > 0 ? ", " : "",
                                part_text(grid->arena, season->resets[i]));
    const char *cells[] = {season->name, worker, desk_time(grid->arena, season->started_at_ms),
                           season->actor, resets};
    for (size_t i = 0; i < LW_COUNT(cells); i++)
        grid_cell(grid, cells[i]);
    json_t *json = desk_json(season);
    json_object_set_new(json, "worker", json_string(worker));
    json_array_append_new(all, json);
}

static bool list(struct cli_call *call)
{
    static const char *const headings[] = {"Season", "Worker", "Started", "By", "Reset"};
    struct cli_values workers;
    if (!admin_present_workers(call, &workers))
        return false;
    struct grid grid = {.arena = call->arena};
    for (size_t i = 0; i < LW_COUNT(headings); i++)
        grid_column(&grid, headings[i], false);
    json_t *seasons = json_array();
    cli_put(call, "seasons", seasons);
    for (size_t i = 0; i < workers.count; i++) {
        struct cli_request request = {.worker = workers.items[i],
                                      .subject = CLI_PARTITION_SUBJECT "0",
                                      .body = LW_NEW(call->arena, GetPartition)};
        if (admin_worker(request.worker)->ledger_count == 0)
            continue;
        if (!admin_ask(call, &request))
            return false;
        const PartitionState *state = request.result;
        for (size_t j = 0; j < state->n_seasons; j++)
            list_season(&grid, request.worker, state->seasons[j], seasons);
    }
    if (grid.cell_count > 0)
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
        .help = "A ledger is coins, keys, openings, fragments, skill or group. With an id, "
                "as in keys:vote, only that crate, skill or group is reset. All else stays.\n\n"
                "The reset holds at once. The verb then waits until every player's is in "
                "the audit log. A NAME that has started resets nothing more.",
        .flags = {{"--reset", "LEDGER[:ID]", "what to reset", .required = true, .repeats = true},
                  DESK_CHANGE_FLAGS},
        .examples = {"season start spring --reset fragments --reset keys:vote --reason wipe"},
        .reach = CLI_CHANGES,
        .run = start,
    },
    {
        .words = "season list",
        .summary = "List the seasons that have started",
        .examples = {"season list"},
        .reach = CLI_ASKS,
        .run = list,
    });
