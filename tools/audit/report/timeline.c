/* Amounts in and out over time. */
#include "tools/audit/report/timeline.h"

#include "base/assert.h"
#include "base/checked.h"

#define MINUTE_MS INT64_C(60000)
#define DAY_MS (24 * 60 * MINUTE_MS)
#define LATEST_MS (TIMELINE_BARS_MAX * 1092 * DAY_MS - 1)

/* Each is a multiple of the one before, so that whole bars merge. */
static const struct {
    int64_t ms;
    const char *name;
} widths[] = {
    {1000, "second"},
    {5000, "5 seconds"},
    {15000, "15 seconds"},
    {MINUTE_MS, "minute"},
    {5 * MINUTE_MS, "5 minutes"},
    {15 * MINUTE_MS, "15 minutes"},
    {60 * MINUTE_MS, "hour"},
    {DAY_MS / 8, "3 hours"},
    {DAY_MS / 4, "6 hours"},
    {DAY_MS, "day"},
    {7 * DAY_MS, "7 days"},
    {28 * DAY_MS, "28 days"},
    {1092 * DAY_MS, "3 years"},
};

void amounts_add(struct amounts *amounts, lw_sum delta)
{
    if (delta > 0)
        amounts->in += delta;
    else
        amounts->out -= delta;
}

void amounts_merge(struct amounts *amounts, struct amounts more)
{
    amounts->in += more.in;
    amounts->out += more.out;
}

static int64_t clamped(int64_t at_ms)
{
    return LW_MIN(LW_MAX(at_ms, 1), LATEST_MS);
}

static size_t slot(int64_t at_ms, int64_t bar_ms)
{
    return (size_t)(at_ms / bar_ms % TIMELINE_BARS_MAX);
}

int64_t timeline_bar_ms(const struct timeline *timeline)
{
    return widths[timeline->level].ms;
}

const char *timeline_bar_name(const struct timeline *timeline)
{
    return widths[timeline->level].name;
}

size_t timeline_bar_count(const struct timeline *timeline)
{
    int64_t bar_ms = timeline_bar_ms(timeline);
    return (size_t)(timeline->last_ms / bar_ms - timeline->first_ms / bar_ms + 1);
}

int64_t timeline_bar_start_ms(const struct timeline *timeline, size_t bar)
{
    int64_t bar_ms = timeline_bar_ms(timeline);
    return (timeline->first_ms / bar_ms + (int64_t)bar) * bar_ms;
}

struct amounts timeline_bar(const struct timeline *timeline, const struct series *series,
                            size_t bar)
{
    return series->bars[slot(timeline_bar_start_ms(timeline, bar), timeline_bar_ms(timeline))];
}

static void merge_bars(const struct timeline *timeline, struct series *series, int64_t bar_ms)
{
    struct series merged = {0};
    for (size_t bar = 0; bar < timeline_bar_count(timeline); bar++) {
        amounts_merge(&merged.bars[slot(timeline_bar_start_ms(timeline, bar), bar_ms)],
                      timeline_bar(timeline, series, bar));
    }
    *series = merged;
}

void timeline_reach(struct timeline *timeline, int64_t at_ms)
{
    at_ms = clamped(at_ms);
    struct timeline wider = *timeline;
    wider.first_ms = wider.first_ms == 0 ? at_ms : LW_MIN(wider.first_ms, at_ms);
    wider.last_ms = LW_MAX(wider.last_ms, at_ms);
    while (timeline_bar_count(&wider) > TIMELINE_BARS_MAX)
        wider.level++;
    for (size_t i = 0; wider.level != timeline->level && i < timeline->series.count; i++)
        merge_bars(timeline, timeline->series.entries[i].value, timeline_bar_ms(&wider));
    *timeline = wider;
}

void timeline_add(struct lw_arena *arena, struct timeline *timeline, const char *name,
                  int64_t at_ms, int64_t delta)
{
    timeline_reach(timeline, at_ms);
    struct series *series = lw_map_get(&timeline->series, name);
    if (series == NULL) {
        series = LW_ALLOC(arena, struct series, 1);
        lw_map_put(arena, &timeline->series, name, series);
    }
    amounts_add(&series->bars[slot(clamped(at_ms), timeline_bar_ms(timeline))], delta);
}
