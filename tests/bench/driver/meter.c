/* Other processes' CPU time, over all their threads, and percentiles. */
#include <stdlib.h>
#include <time.h>

#include "tests/bench/driver/driver.h"

static double cpu_seconds(clockid_t clock)
{
    struct timespec used;
    if (clock_gettime(clock, &used) != 0)
        fail("a process that was being measured has ended");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

struct meter meter_start(struct driver *driver)
{
    struct meter meter = {.began_us = lw_clock_monotonic_us()};
    char **pids = lw_text_split(&driver->arena, option(driver, "pids"), ',', &meter.count);
    LW_ASSERT(meter.count <= WATCHED_MAX);
    for (size_t i = 0; i < meter.count; i++) {
        if (clock_getcpuclockid((pid_t)strtol(pids[i], NULL, 10), &meter.clocks[i]) != 0)
            fail("there is no process %s", pids[i]);
        meter.began_cpu_seconds[i] = cpu_seconds(meter.clocks[i]);
    }
    return meter;
}

void meter_print(const struct meter *meter)
{
    printf("\"seconds\":%.6f,\"cpu_seconds\":[",
           (double)(lw_clock_monotonic_us() - meter->began_us) / 1e6);
    for (size_t i = 0; i < meter->count; i++)
        printf("%s%.6f", i > 0 ? "," : "",
               cpu_seconds(meter->clocks[i]) - meter->began_cpu_seconds[i]);
    printf("]");
}

static int compare(const void *a, const void *b)
{
    int64_t left = *(const int64_t *)a;
    int64_t right = *(const int64_t *)b;
    return (left > right) - (left < right);
}

void latencies_print(int64_t *latencies_us, size_t count)
{
    LW_ASSERT(count > 0);
    qsort(latencies_us, count, sizeof *latencies_us, compare);
    size_t median = (count - 1) / 2;
    size_t tail = (count * 99 + 99) / 100 - 1;
    printf("\"p50_ms\":%.3f,\"p99_ms\":%.3f,\"max_ms\":%.3f", (double)latencies_us[median] / 1000,
           (double)latencies_us[tail] / 1000, (double)latencies_us[count - 1] / 1000);
}
