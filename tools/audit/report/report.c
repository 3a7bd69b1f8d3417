/* The report's page. */
#include <stdlib.h>

#include "base/times.h"
#include "base/words.h"
#include "cli/show/page.h"
#include "tools/audit/report/sections.h"

static const struct {
    const char *title;
    void (*write)(FILE *out, const struct digest *digest);
} sections[] = {
    {"Sources and sinks", report_currencies},
    {"Published and observed odds", report_odds},
    {"Boss fights", report_bosses},
    {"Skill picks", report_skills},
    {"Open cases", report_cases},
};

struct ranked {
    double rank;
    struct lw_map_entry entry;
};

static int by_rank(const void *left, const void *right)
{
    const struct ranked *a = left;
    const struct ranked *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    return strcmp(a->entry.key, b->entry.key);
}

struct lw_map_entry *report_ranked(struct lw_arena *arena, const struct lw_map *map,
                                   double (*rank)(const void *value))
{
    struct ranked *ranked = LW_ALLOC(arena, struct ranked, map->count);
    struct lw_map_entry *entries = LW_ALLOC(arena, struct lw_map_entry, map->count);
    for (size_t i = 0; i < map->count; i++)
        ranked[i] =
            (struct ranked){rank != NULL ? rank(map->entries[i].value) : 0, map->entries[i]};
    qsort(ranked, map->count, sizeof(*ranked), by_rank);
    for (size_t i = 0; i < map->count; i++)
        entries[i] = ranked[i].entry;
    return entries;
}

void report_write(FILE *out, const struct digest *digest, const char *title)
{
    struct lw_arena *arena = digest->arena;
    page_begin(out, title);
    if (digest->events == 0)
        page_write(out, "<p>The log has no event in this period.</p>\n");
    else
        page_write(out, "<p>%s from %s to %s UTC, %s among them.</p>\n",
                   words_count(arena, digest->events, "event"),
                   times_format(arena, "%Y-%m-%d %H:%M", digest->timeline.first_ms),
                   times_format(arena, "%Y-%m-%d %H:%M", digest->timeline.last_ms),
                   words_count(arena, digest->refusals, "refusal"));
    page_write(out, "<nav>");
    for (size_t i = 0; i < LW_COUNT(sections); i++)
        page_write(out, "<a href=\"#s%d\">%s</a>", (int)i, sections[i].title);
    page_write(out, "</nav>\n");
    for (size_t i = 0; i < LW_COUNT(sections); i++) {
        page_write(out, "<h2 id=\"s%d\">%s</h2>\n", (int)i, sections[i].title);
        sections[i].write(out, digest);
    }
    page_end(out);
}
