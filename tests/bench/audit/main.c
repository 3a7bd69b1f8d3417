/*
 * Times the audit index on a small and a large made-up log. tests/bench/index runs it.
 *
 * Both logs have the same players and the same events a day, and end now, so each player's history
 * in the large one is that much longer. Samples alternate between them, so noise hits both alike.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "audit/views.h"
#include "base/checked.h"
#include "base/clock.h"
#include "base/json.h"
#include "base/random.h"
#include "game/contracts.h"
#include "kafka/topics.h"
#include "tests/madeup/madeup.h"

#define RETENTION_MS (INT64_C(180) * 24 * 60 * 60 * 1000)

enum {
    SIZES = 2,
    EVENTS_PER_PLAYER = 100, /* In the small log, so that it can fill a page. */
    SAMPLES_MAX = 200,
    WARM_UPS = 3,
    TAIL_EVENTS = 10,
};

struct site {
    struct lw_settings settings;
    struct madeup log;
    struct audit_store *store;
    const char *cli;
    uint64_t seed;
    json_t *figures;
};

static struct lw_arena arena;
static struct lw_error error;

static void check(bool fine)
{
    if (fine)
        return;
    (void)fprintf(stderr, "%s\n", error.text);
    abort();
}

/* An empty answer would be quick for the wrong reason. */
static void expect(json_t *view, const char *list, size_t least)
{
    check(view != NULL);
    check(json_array_size(json_object_get(view, list)) >= least ||
          lw_error_set(&error, "An answer has fewer than %zu %s.", least, list));
    json_decref(view);
}

static size_t any_player(struct site *site)
{
    return (size_t)(lw_random_next(&site->seed) % site->log.player_count);
}

static const char *any_serial(struct site *site)
{
    return lw_text_format(&arena, "sword-%" PRIu64,
                          1 + lw_random_next(&site->seed) % site->log.sword_count);
}

static void page(struct site *site)
{
    struct audit_timeline_request request = {
        .query = {.store = site->store, .player = site->log.players[any_player(site)]}};
    expect(audit_view_timeline(&request, &error), "events", 40);
}

static void trace(struct site *site)
{
    expect(audit_view_trace(site->store, any_serial(site), &error), "events", 3);
}

static void search(struct site *site)
{
    const char *name = lw_text_format(&arena, "Player%zu", any_player(site));
    expect(audit_view_search(site->store, name, &error), "hits", 1);
}

static void economy(struct site *site)
{
    expect(audit_view_economy(site->store, (struct audit_period){0}, &error), "currencies", 3);
}

static void outliers(struct site *site)
{
    expect(audit_view_outliers(site->store, (struct audit_period){0}, &error), "players", 0);
}

static void run_cli(struct site *site, const char *words, const char *argument)
{
    const struct lw_settings *settings = &site->settings;
    size_t count;
    char **argv = lw_text_split(
        &arena,
        lw_text_format(&arena, "%s\n%s\n%s\n--json\n--prefix\n%s\n--brokers\n%s\n--audit-index\n%s",
                       site->cli, words, argument, settings->prefix, settings->brokers,
                       settings->audit_index),
        '\n', &count);
    LW_APPEND_COPY(&arena, argv, count, NULL);
    posix_spawn_file_actions_t quiet;
    posix_spawn_file_actions_init(&quiet);
    posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status = 1;
    if (posix_spawn(&child, site->cli, &quiet, NULL, argv, environ) == 0)
        waitpid(child, &status, 0);
    posix_spawn_file_actions_destroy(&quiet);
    check(status == 0 || lw_error_set(&error, "%s failed.", site->cli));
}

static void cli_history(struct site *site)
{
    run_cli(site, "player\nhistory\n--limit=50", site->log.players[any_player(site)]);
}

static void cli_trace(struct site *site)
{
    run_cli(site, "trace", any_serial(site));
}

static const struct question {
    const char *name;
    void (*ask)(struct site *site);
    size_t samples;
} questions[] = {
    {"page", page, SAMPLES_MAX},  {"trace", trace, SAMPLES_MAX}, {"search", search, 50},
    {"economy", economy, 5},      {"outliers", outliers, 5},     {"cli_history", cli_history, 20},
    {"cli_trace", cli_trace, 20},
};

static void put_seconds(struct site *site, const char *key, int64_t since_ms)
{
    json_object_set_new(site->figures, key,
                        json_real((double)(lw_clock_monotonic_ms() - since_ms) / 1000));
}

static void build(struct site *site, uint64_t events)
{
    const char *workers[LW_CONTRACT_COUNT];
    for (size_t i = 0; i < LW_CONTRACT_COUNT; i++)
        workers[i] = lw_contracts[i]->name;
    struct lw_topics topics;
    check(lw_topics_create(&arena, &site->settings, workers, LW_CONTRACT_COUNT, &topics, &error));
    (void)fprintf(stderr, "Writing and indexing %" PRIu64 " events.\n", events);
    int64_t began_ms = lw_clock_monotonic_ms();
    madeup_open(&site->log, &site->settings);
    for (size_t i = 0; i < site->log.player_count; i++)
        madeup_join(&site->log, i);
    madeup_play(&site->log, events - site->log.event_count);
    site->figures = json_object();
    put_seconds(site, "write_s", began_ms);

    began_ms = lw_clock_monotonic_ms();
    site->store = audit_store_open(&site->settings);
    json_t *index = audit_view_index(site->store, NULL, &error);
    check(index != NULL);
    put_seconds(site, "index_s", began_ms);
    json_object_del(index, "file");
    json_object_update_new(site->figures, index);
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Each sample finds a few events in Kafka that are not indexed yet, as on a live network. */
static double sample_ms(struct site *site, const struct question *question)
{
    madeup_play(&site->log, TAIL_EVENTS);
    int64_t began_us = lw_clock_monotonic_us();
    question->ask(site);
    return (double)(lw_clock_monotonic_us() - began_us) / 1000;
}

static void measure(struct site *sites, const struct question *question)
{
    double ms[SIZES][SAMPLES_MAX];
    for (size_t i = 0; i < WARM_UPS + question->samples; i++)
        for (size_t size = 0; size < SIZES; size++)
            ms[size][i < WARM_UPS ? 0 : i - WARM_UPS] = sample_ms(&sites[size], question);
    for (size_t size = 0; size < SIZES; size++) {
        qsort(ms[size], question->samples, sizeof(double), ascending);
        json_object_set_new(sites[size].figures, question->name,
                            json_pack("{s:f, s:f}", "median_ms", ms[size][question->samples / 2],
                                      "p99_ms", ms[size][question->samples * 99 / 100]));
    }
}

int main(int argc, char **argv)
{
    uint64_t events[SIZES] = {0};
    for (int i = 0; i < SIZES && argc == 6; i++)
        events[i] = strtoull(argv[4 + i], NULL, 10);
    if (events[0] < 1000 || events[1] < events[0]) {
        (void)fputs(
            "Usage: bench_audit BROKERS FOLDER CLI SMALL LARGE, with 1000 <= SMALL <= LARGE\n",
            stderr);
        return 2;
    }
    static struct site sites[SIZES];
    int64_t step_ms = RETENTION_MS / (int64_t)events[1];
    for (size_t i = 0; i < SIZES; i++) {
        struct site *site = &sites[i];
        lw_settings_init(&site->settings);
        site->settings.brokers = argv[1];
        site->settings.audit_index = argv[2];
        site->settings.prefix = i == 0 ? "small" : "large";
        site->cli = argv[3];
        site->log = (struct madeup){.seed = i,
                                    .player_count = events[0] / EVENTS_PER_PLAYER,
                                    .now_ms = lw_clock_wall_ms() - step_ms * (int64_t)events[i],
                                    .step_ms = step_ms};
        build(site, events[i]);
        site->log.step_ms = 1;
    }
    sync(); /* Writing the new files out would slow the first samples. */
    for (size_t i = 0; i < LW_COUNT(questions); i++)
        measure(sites, &questions[i]);
    puts(lw_json_dump_and_free(
        &arena, json_pack("{s:o, s:o}", "small", sites[0].figures, "large", sites[1].figures)));
    for (size_t i = 0; i < SIZES; i++) {
        audit_store_close(sites[i].store);
        madeup_close(&sites[i].log);
        lw_settings_deinit(&sites[i].settings);
    }
    lw_arena_deinit(&arena);
    return 0;
}
