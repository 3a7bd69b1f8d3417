/*
 * Sends orders to a desk at a fixed rate, and prints their latencies as JSON. Each counts from when
 * the order was due, so a stall is not hidden. The token is in LW_BENCH_TOKEN.
 *
 *     bench_orders URL RATE SECONDS
 */
#include <curl/curl.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/clock.h"
#include "base/text.h"

enum {
    PLAYERS = 5000,
    CONNECTIONS_MAX = 256,
    WARM_UP_S = 5,
};

struct run {
    const char *url;
    struct curl_slist *headers;
    CURLM *multi;
    int64_t id, started_us;
    size_t rate, total, sent, ended, failed;
    int64_t *latencies_us;
};

static int64_t due_us(const struct run *run, size_t number)
{
    return run->started_us + (int64_t)(number * 1000000 / run->rate);
}

static size_t discard(char *data, size_t size, size_t count, void *context)
{
    (void)data, (void)context;
    return size * count;
}

static void send_next(struct run *run)
{
    char body[256];
    (void)snprintf(body, sizeof body,
                   "{\"id\": \"bench-%jd-%zu\", \"player\": \"00000000-0000-4000-8000-%012zu\", "
                   "\"lines\": [{\"keys\": \"vote\", \"amount\": 3}, {\"coins\": 500}]}",
                   (intmax_t)run->id, run->sent, run->sent % PLAYERS + 1);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, run->url);
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, run->headers);
    curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, body);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, discard);
    curl_easy_setopt(curl, CURLOPT_PRIVATE, &run->latencies_us[run->sent++]);
    curl_multi_add_handle(run->multi, curl);
}

static void take_answer(struct run *run, CURL *curl)
{
    long status = 0;
    int64_t *latency_us;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(curl, CURLINFO_PRIVATE, &latency_us);
    *latency_us = lw_clock_monotonic_us() - due_us(run, (size_t)(latency_us - run->latencies_us));
    run->ended++;
    run->failed += status != 201;
    curl_multi_remove_handle(run->multi, curl);
    curl_easy_cleanup(curl);
}

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static void report(struct run *run)
{
    int64_t *measured = run->latencies_us + WARM_UP_S * run->rate;
    size_t count = run->total - WARM_UP_S * run->rate;
    qsort(measured, count, sizeof *measured, ascending);
    int64_t median = measured[count / 2], p99 = measured[count * 99 / 100];
    (void)printf("{\"orders\": %zu, \"per_second\": %zu, \"failed\": %zu, \"p50_ms\": %.1f, "
                 "\"p99_ms\": %.1f, \"max_ms\": %.1f}\n",
                 count, run->rate, run->failed, (double)median / 1e3, (double)p99 / 1e3,
                 (double)measured[count - 1] / 1e3);
}

int main(int argc, char **argv)
{
    const char *token = getenv("LW_BENCH_TOKEN");
    size_t rate = argc == 4 ? strtoul(argv[2], NULL, 10) : 0;
    size_t seconds = argc == 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (token == NULL || rate == 0 || seconds == 0) {
        (void)fputs("Usage: LW_BENCH_TOKEN=TOKEN bench_orders URL RATE SECONDS\n", stderr);
        return 2;
    }
    struct lw_arena arena = {0};
    struct run run = {
        .url = lw_text_format(&arena, "%s/v1/orders", argv[1]),
        .headers =
            curl_slist_append(NULL, lw_text_format(&arena, "Authorization: Bearer %s", token)),
        .multi = curl_multi_init(),
        .id = lw_clock_wall_ms(),
        .started_us = lw_clock_monotonic_us(),
        .rate = rate,
        .total = (WARM_UP_S + seconds) * rate,
    };
    run.latencies_us = LW_ALLOC(&arena, int64_t, run.total);
    curl_multi_setopt(run.multi, CURLMOPT_MAXCONNECTS, (long)CONNECTIONS_MAX);
    while (run.ended < run.total) {
        while (run.sent < run.total && run.sent - run.ended < CONNECTIONS_MAX &&
               due_us(&run, run.sent) <= lw_clock_monotonic_us())
            send_next(&run);
        int count;
        curl_multi_perform(run.multi, &count);
        for (CURLMsg *message; (message = curl_multi_info_read(run.multi, &count)) != NULL;)
            take_answer(&run, message->easy_handle);
        curl_multi_poll(run.multi, NULL, 0, 1, NULL);
    }
    report(&run);
    curl_multi_cleanup(run.multi);
    curl_slist_free_all(run.headers);
    lw_arena_deinit(&arena);
    return run.failed > 0;
}
