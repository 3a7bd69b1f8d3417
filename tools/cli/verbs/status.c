/* `status`. */
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/show/grid.h"
#include "cli/show/words.h"
#include "operations/cluster/roster.h"

#define CLEAR_SCREEN "\033[H\033[2J"

enum {
    WATCH_EVERY_MS = 2000,
};

/* One look at the cluster. */
struct view {
    struct lw_arena *arena;
    struct grid grid;
    json_t *workers;
    struct cli_values problems;
};

static void add_row(struct view *view, const char *const cells[7])
{
    for (size_t i = 0; i < view->grid.column_count; i++)
        grid_cell(&view->grid, cells[i]);
}

static void add_problem(struct view *view, const char *problem)
{
    for (size_t i = 0; i < view->problems.count; i++) {
        if (lw_text_equal(view->problems.items[i], problem))
            return;
    }
    LW_APPEND(view->arena, view->problems.items, view->problems.count, problem);
}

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

static json_t *show_instance(struct view *view, const struct roster *roster,
                             const struct roster_instance *instance, struct lw_census_lag lags)
{
    const struct lw_census_member *member = instance->member != NULL
                                                ? instance->member
                                                : LW_ALLOC(view->arena, struct lw_census_member, 1);
    const struct lw_card *card =
        instance->card != NULL ? instance->card : LW_ALLOC(view->arena, struct lw_card, 1);
    json_t *partitions = json_array();
    int64_t lag = 0;
    for (size_t i = 0; i < member->partition_count; i++) {
        json_array_append_new(partitions, json_integer(member->partitions[i]));
        lag +=
            member->partitions[i] < lags.partition_count ? lags.records[member->partitions[i]] : 0;
    }
    const char *trouble = roster_trouble(roster, instance);
    if (trouble != NULL && roster->redis_failure == NULL)
        add_problem(view, lw_text_format(view->arena, "%s, instance %s: %s", roster->worker,
                                         instance->name, trouble));
    add_row(view,
            (const char *const[]){
                roster->worker, instance->name,
                instance->card == NULL ? "unknown"
                : trouble != NULL      ? "not ready"
                                       : "ready",
                ranges(view->arena, member), words_integer(view->arena, lag),
                instance->card != NULL ? lw_text_format(view->arena, "%.1f", card->rate) : "-",
                instance->card != NULL ? card->config_version : "-"});
    return json_pack("{s:o, s:b, s:o, s:o, s:I, s:f, s:o, s:o, s:o, s:o, s:o}", "instance",
                     lw_json_string(instance->name), "ready", trouble == NULL, "reason",
                     text_or_null(trouble), "partitions", partitions, "lag", (json_int_t)lag,
                     "rate", card->rate, "config_version", text_or_null(card->config_version),
                     "version", text_or_null(card->version), "dice", text_or_null(card->dice_id),
                     "host", text_or_null(member->host), "http", text_or_null(card->http));
}

static void show_worker(struct view *view, const struct roster *roster, struct lw_census_lag lags)
{
    int64_t lag = 0;
    for (int32_t i = 0; i < lags.partition_count; i++)
        lag += lags.records[i];
    json_t *instances = json_array();
    double rate = 0;
    for (size_t i = 0; i < roster->count; i++) {
        json_array_append_new(instances, show_instance(view, roster, &roster->instances[i], lags));
        rate += roster->instances[i].card != NULL ? roster->instances[i].card->rate : 0;
    }
    if (roster->count == 0) {
        add_row(view, (const char *const[]){roster->worker, "-", "down", "-",
                                            words_integer(view->arena, lag), "-", "-"});
        add_problem(view, lw_text_format(view->arena, "%s has no instance.", roster->worker));
    }
    if (roster->redis_failure != NULL)
        add_problem(view, roster->redis_failure);
    bool differ = roster_differs(roster, offsetof(struct lw_card, config_version));
    if (differ)
        add_problem(view, lw_text_format(view->arena,
                                         "%s: its instances' configs differ. Give them the same "
                                         "files, then run `lootworks reload %s`.",
                                         roster->worker, roster->worker));
    json_array_append_new(view->workers,
                          json_pack("{s:s, s:i, s:I, s:f, s:b, s:b, s:o}", "worker", roster->worker,
                                    "partitions", lags.partition_count, "lag", (json_int_t)lag,
                                    "rate", rate, "rebalancing", roster->rebalancing,
                                    "configs_differ", differ, "instances", instances));
}

static void look(struct view *view, rd_kafka_t *kafka, const struct lw_settings *settings,
                 struct cli_values workers)
{
    static const struct grid_column columns[] = {
        {"Worker", false}, {"Instance", false},  {"State", false},  {"Partitions", false},
        {"Lag", true},     {"Per second", true}, {"Config", false},
    };
    for (size_t i = 0; i < LW_COUNT(columns); i++)
        grid_column(&view->grid, columns[i].heading, columns[i].right_aligned);
    for (size_t i = 0; i < workers.count; i++) {
        struct lw_census_lag lags;
        struct roster roster;
        struct lw_error error;
        if (!lw_census_lag(view->arena, kafka, settings, workers.items[i], &lags, &error) ||
            !roster_read(view->arena, kafka, settings, workers.items[i], &roster, &error)) {
            /* The others would each wait as long, to say the same. */
            add_problem(view, lw_text_copy(view->arena, error.text));
            return;
        }
        show_worker(view, &roster, lags);
    }
}

/* In an arena of its own, since a watch has no end. False if there is a problem. */
static bool show_once(struct cli_call *call, rd_kafka_t *kafka, struct cli_values workers,
                      const char *opening)
{
    struct lw_arena arena = {0};
    struct cli_call frame = *call;
    frame.arena = &arena;
    struct view view = {.arena = &arena, .grid.arena = &arena, .workers = json_array()};
    look(&view, kafka, call->settings, workers);
    (void)fputs(opening, call->out);
    if (view.grid.cell_count > 0)
        grid_print(&frame, &view.grid);
    json_t *problems = json_array();
    for (size_t i = 0; i < view.problems.count; i++) {
        cli_print(&frame, i == 0 && view.grid.cell_count > 0 ? "\n! %s\n" : "! %s\n",
                  view.problems.items[i]);
        json_array_append_new(problems, lw_json_string(view.problems.items[i]));
    }
    cli_put(call, "workers", view.workers);
    cli_put(call, "problems", problems);
    lw_arena_deinit(&arena);
    return view.problems.count == 0;
}

static void watch(struct cli_call *call, rd_kafka_t *kafka, struct cli_values workers)
{
    const char *between = call->wants_json ? "" : isatty(fileno(call->out)) ? CLEAR_SCREEN : "\n";
    for (;; lw_clock_sleep_ms(WATCH_EVERY_MS)) {
        (void)show_once(call, kafka, workers, between);
        if (call->wants_json) {
            struct lw_arena arena = {0};
            (void)fprintf(call->out, "%s\n", lw_json_dump(&arena, call->json));
            lw_arena_deinit(&arena);
        }
        if (fflush(call->out) != 0)
            return;
    }
}

static bool status(struct cli_call *call)
{
    struct lw_error error;
    rd_kafka_t *kafka = lw_admin_open(call->settings, "lootworks-cli", &error);
    if (kafka == NULL)
        return cli_fail(call, "%s", error.text);
    bool fine = false;
    if (cli_has(call, "--watch"))
        watch(call, kafka, roster_workers(call));
    else
        fine = show_once(call, kafka, roster_workers(call), "");
    rd_kafka_destroy(kafka);
    return fine;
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
