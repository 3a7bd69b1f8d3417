/* `status`. */
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/words.h"
#include "cli/show/grid.h"
#include "operations/cluster/status.h"

#define CLEAR_SCREEN "\033[H\033[2J"

enum {
    WATCH_EVERY_MS = 2000,
};

/* "0-3,7" */
static const char *ranges(struct lw_arena *arena, const struct lw_census_member *member)
{
    const char *text = "";
    for (size_t first = 0, last; first < member->partition_count; first = last + 1) {
        last = first;
        while (last + 1 < member->partition_count &&
               member->partitions[last + 1] == member->partitions[last] + 1)
            last++;
        text = lw_text_format(arena, "%s%s%" PRId32, text, first > 0 ? "," : "",
                              member->partitions[first]);
        if (last > first)
            text = lw_text_format(arena, "%s-%" PRId32, text, member->partitions[last]);
    }
    return *text != '\0' ? text : "-";
}

static json_t *text_or_null(const char *text)
{
    return text != NULL && *text != '\0' ? lw_json_string(text) : json_null();
}

static json_t *show_instance(struct grid *grid, const char *worker,
                             const struct lw_instance_status *instance)
{
    const struct lw_card *card = &instance->card;
    const char *state = instance->trouble != NULL ? "not ready" : "ready";
    GRID_ROW(grid, worker, instance->name, instance->has_card ? state : "unknown",
             ranges(grid->arena, &instance->member), words_integer(grid->arena, instance->lag),
             instance->has_card ? lw_text_format(grid->arena, "%.1f", card->rate) : "-",
             instance->has_card ? card->config_version : "-");
    json_t *partitions = json_array();
    for (size_t i = 0; i < instance->member.partition_count; i++)
        json_array_append_new(partitions, json_integer(instance->member.partitions[i]));
    return json_pack("{s:o, s:b, s:o, s:o, s:I, s:f, s:o, s:o, s:o, s:o, s:o}", "instance",
                     lw_json_string(instance->name), "ready", instance->trouble == NULL, "reason",
                     text_or_null(instance->trouble), "partitions", partitions, "lag",
                     (json_int_t)instance->lag, "rate", card->rate, "config_version",
                     text_or_null(card->config_version), "version", text_or_null(card->version),
                     "dice", text_or_null(card->dice_id), "host",
                     text_or_null(instance->member.host), "http", text_or_null(card->http));
}

static json_t *show_worker(struct grid *grid, const struct lw_worker_status *worker)
{
    json_t *instances = json_array();
    for (size_t i = 0; i < worker->instance_count; i++)
        json_array_append_new(instances, show_instance(grid, worker->name, &worker->instances[i]));
    if (worker->instance_count == 0)
        GRID_ROW(grid, worker->name, "-", "down", "-", words_integer(grid->arena, worker->lag), "-",
                 "-");
    return json_pack("{s:s, s:i, s:I, s:f, s:b, s:b, s:o}", "worker", worker->name, "partitions",
                     worker->partitions, "lag", (json_int_t)worker->lag, "rate", worker->rate,
                     "rebalancing", worker->rebalancing, "configs_differ", worker->configs_differ,
                     "instances", instances);
}

static void show(struct cli_call *call, const struct lw_status *status)
{
    struct grid grid = GRID(call->arena, "Worker", "Instance", "State", "Partitions", ">Lag",
                            ">Per second", "Config");
    json_t *workers = json_array();
    for (size_t i = 0; i < status->worker_count; i++)
        json_array_append_new(workers, show_worker(&grid, &status->workers[i]));
    if (grid.cell_count > 0)
        grid_print(call, &grid);
    for (size_t i = 0; i < status->problems.count; i++)
        cli_print(call, i == 0 && grid.cell_count > 0 ? "\n! %s\n" : "! %s\n",
                  status->problems.items[i]);
    cli_put(call, "workers", workers);
    cli_put(call, "problems", cli_json_texts(status->problems));
}

/* Each look has an arena of its own, since a watch has no end. */
static bool watch(struct cli_call *call)
{
    const char *between = call->wants_json ? "" : isatty(fileno(call->out)) ? CLEAR_SCREEN : "\n";
    for (;; lw_clock_sleep_ms(WATCH_EVERY_MS)) {
        struct lw_arena arena = {0};
        struct lw_call look = {.session = call->op->session, .arena = &arena};
        struct cli_call frame = *call;
        frame.arena = &arena;
        struct lw_status status;
        bool going = lw_status(&look, cli_list(call, "WORKER"), &status) ||
                     cli_fail(call, "%s", look.failure.message);
        if (going) {
            (void)fputs(between, call->out);
            show(&frame, &status);
        }
        if (going && call->wants_json)
            (void)fprintf(call->out, "%s\n", lw_json_dump(&arena, call->json));
        lw_arena_deinit(&arena);
        if (!going || fflush(call->out) != 0)
            break;
    }
    return false;
}

static bool status(struct cli_call *call)
{
    if (cli_has(call, "--watch"))
        return watch(call);
    struct lw_status found;
    if (!lw_status(call->op, cli_list(call, "WORKER"), &found))
        return false;
    show(call, &found);
    return found.problems.count == 0;
}

CLI_TOPIC(status, "Cluster",
          {
              .words = "status",
              .arguments = "[WORKER...]",
              .summary = "Show each worker's instances, partitions, lag, rate and config version",
              .help = "It exits with 1 if a worker has no instance, an instance is not ready, or "
                      "the instances of one worker have different configs.\n\n"
                      "A transaction's marker counts as a record, so an idle worker can show a "
                      "small lag.",
              .flags = {{.name = "--watch",
                         .help = "look again every 2 seconds; with --json, one object a line"}},
              .examples = {"status", "status crates mailbox --watch"},
              .reach = CLI_LIVE,
              .run = status,
          });
