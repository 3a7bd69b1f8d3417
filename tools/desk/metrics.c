/* The desk's metrics. */
#include "tools/desk/metrics.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>

#define REQUESTS "lootworks_desk_requests_total"
#define DURATION "lootworks_desk_request_seconds"

enum {
    STATUS_END = 600
};

static const int64_t bounds_ms[] = {5, 10, 25, 50, 100, 250, 1000, 10000};

struct tally {
    _Atomic uint64_t by_status[STATUS_END];
    _Atomic uint64_t by_duration[LW_COUNT(bounds_ms) + 1];
    _Atomic uint64_t total_us;
};

struct desk_metrics {
    size_t route_count;
    struct tally *tallies; /* One for each route, and a last one for requests with none. */
};

struct desk_metrics *desk_metrics_new(void)
{
    struct desk_metrics *metrics = lw_calloc(1, sizeof *metrics);
    while (desk_routes[metrics->route_count].method != NULL)
        metrics->route_count++;
    metrics->tallies = lw_calloc(metrics->route_count + 1, sizeof(struct tally));
    return metrics;
}

void desk_metrics_free(struct desk_metrics *metrics)
{
    free(metrics->tallies);
    free(metrics);
}

void desk_metrics_count(struct desk_metrics *metrics, const struct desk_route *route,
                        unsigned status, int64_t duration_us)
{
    LW_ASSERT(status < STATUS_END);
    struct tally *tally =
        &metrics->tallies[route != NULL ? (size_t)(route - desk_routes) : metrics->route_count];
    size_t bucket = 0;
    while (bucket < LW_COUNT(bounds_ms) && duration_us > bounds_ms[bucket] * 1000)
        bucket++;
    tally->by_status[status]++;
    tally->by_duration[bucket]++;
    tally->total_us += (uint64_t)duration_us;
}

static void write_statuses(FILE *out, const char *label, struct tally *tally)
{
    for (unsigned status = 0; status < STATUS_END; status++)
        if (tally->by_status[status] > 0)
            (void)fprintf(out, REQUESTS "{%s,status=\"%u\"} %" PRIu64 "\n", label, status,
                          (uint64_t)tally->by_status[status]);
}

static void write_durations(FILE *out, const char *label, struct tally *tally)
{
    if (tally->total_us == 0)
        return;
    uint64_t count = 0;
    for (size_t i = 0; i < LW_COUNT(bounds_ms); i++) {
        count += tally->by_duration[i];
        (void)fprintf(out, DURATION "_bucket{%s,le=\"%g\"} %" PRIu64 "\n", label,
                      (double)bounds_ms[i] / 1e3, count);
    }
    count += tally->by_duration[LW_COUNT(bounds_ms)];
    (void)fprintf(out, DURATION "_bucket{%s,le=\"+Inf\"} %" PRIu64 "\n", label, count);
    (void)fprintf(out, DURATION "_sum{%s} %.6f\n", label, (double)tally->total_us / 1e6);
    (void)fprintf(out, DURATION "_count{%s} %" PRIu64 "\n", label, count);
}

static void write_each(struct desk_metrics *metrics, FILE *out,
                       void (*write)(FILE *, const char *, struct tally *))
{
    char label[128];
    for (size_t i = 0; i < metrics->route_count; i++) {
        (void)snprintf(label, sizeof label, "route=\"%s %s\"", desk_routes[i].method,
                       desk_routes[i].path);
        write(out, label, &metrics->tallies[i]);
    }
    write(out, "route=\"none\"", &metrics->tallies[metrics->route_count]);
}

char *desk_metrics_page(struct desk_metrics *metrics)
{
    char *page = NULL;
    size_t size;
    FILE *out = open_memstream(&page, &size);
    LW_ASSERT(out != NULL);
    (void)fputs("# HELP " REQUESTS " Requests that the desk has answered.\n"
                "# TYPE " REQUESTS " counter\n",
                out);
    write_each(metrics, out, write_statuses);
    (void)fputs("# HELP " DURATION " How long the desk took to answer.\n"
                "# TYPE " DURATION " histogram\n",
                out);
    write_each(metrics, out, write_durations);
    (void)fclose(out);
    return page;
}
