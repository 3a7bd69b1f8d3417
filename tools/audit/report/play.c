/* The report's sections on bosses, skills and cases. */
#include "base/checked.h"
#include "base/times.h"
#include "base/words.h"
#include "cli/show/page.h"
#include "tools/audit/report/charts.h"
#include "tools/audit/report/sections.h"

enum {
    CASES_LISTED_MAX = 200
};

/* A name, a bar for the first figure, then the figures. The headings end with NULL. */
static void begin_bars(FILE *out, const char *name, const char *const *headings)
{
    page_write(out, "<div class=\"card\"><table>\n<thead><tr><th>%s<th class=\"chart\">", name);
    for (; *headings != NULL; headings++)
        page_write(out, "<th class=\"right\">%s", *headings);
    page_write(out, "<tbody>");
}

static void begin_row(FILE *out, const char *name, double share)
{
    page_write(out, "\n<tr><th scope=\"row\">%s<td>", name);
    chart_share(out, share);
}

static void write_count(FILE *out, const struct digest *digest, uint64_t count)
{
    page_write(out, "<td class=\"right\">%s", words_integer(digest->arena, (int64_t)count));
}

static void write_mean(FILE *out, const struct digest *digest, double sum, uint64_t count)
{
    page_write(out, "<td class=\"right\">%s",
               count > 0 ? words_number(digest->arena, round(10 * sum / (double)count) / 10) : "");
}

static double by_started(const void *value)
{
    return (double)((const struct boss_fights *)value)->started;
}

void report_bosses(FILE *out, const struct digest *digest)
{
    if (digest->bosses.count == 0) {
        page_write(out, "<p>No fight began or ended.</p>\n");
        return;
    }
    const struct lw_map_entry *bosses = report_ranked(digest->arena, &digest->bosses, by_started);
    begin_bars(out, "Boss",
               (const char *const[]){"Fights", "Won", "Ended otherwise", "Seconds to win, mean",
                                     "Damagers in a win, mean", NULL});
    for (size_t i = 0; i < digest->bosses.count; i++) {
        const struct boss_fights *fights = bosses[i].value;
        begin_row(out, bosses[i].key, by_started(fights) / LW_MAX(by_started(bosses[0].value), 1));
        write_count(out, digest, fights->started);
        write_count(out, digest, fights->won);
        write_count(out, digest, fights->ended - fights->won);
        write_mean(out, digest, fights->won_duration_ms / 1000, fights->won);
        write_mean(out, digest, fights->won_damagers, fights->won);
    }
    page_write(out, "\n</table></div>\n");
}

static double by_first(const void *value)
{
    return (double)((const struct skill_counts *)value)->first;
}

static void write_skill_counts(FILE *out, const struct digest *digest, const struct lw_map *map,
                               const char *const *headings)
{
    if (map->count == 0)
        return;
    const struct lw_map_entry *ranked = report_ranked(digest->arena, map, by_first);
    begin_bars(out, headings[0], headings + 1);
    for (size_t i = 0; i < map->count; i++) {
        const struct skill_counts *counts = ranked[i].value;
        begin_row(out, ranked[i].key, by_first(counts) / LW_MAX(by_first(ranked[0].value), 1));
        write_count(out, digest, counts->first);
        write_count(out, digest, counts->second);
    }
    page_write(out, "\n</table></div>\n");
}

void report_skills(FILE *out, const struct digest *digest)
{
    if (digest->groups.count + digest->skills.count == 0) {
        page_write(out, "<p>No skill was picked or used.</p>\n");
        return;
    }
    page_write(out, "<div class=\"cards\">\n");
    write_skill_counts(out, digest, &digest->groups,
                       (const char *const[]){"Group", "Picked", "Dropped", NULL});
    write_skill_counts(out, digest, &digest->skills,
                       (const char *const[]){"Skill", "Uses", "Upgrades", NULL});
    page_write(out, "</div>\n");
}

static double oldest_open_first(const void *value)
{
    const struct case_record *record = value;
    return record->open ? -(double)record->opened_at_ms : -INFINITY;
}

void report_cases(FILE *out, const struct digest *digest)
{
    size_t count = digest_open_cases(digest);
    page_write(out,
               "<p>%s at the end of the period%s. A case that is older than the log is not "
               "counted; <code>lootworks cases list</code> has all.</p>\n",
               words_count(digest->arena, count, "open case"),
               count > CASES_LISTED_MAX ? ", of which these are the oldest" : "");
    if (count == 0)
        return;
    struct grid grid = {.arena = digest->arena};
    grid_column(&grid, "Case", false);
    grid_column(&grid, "Opened", true);
    grid_column(&grid, "Cause", false);
    grid_column(&grid, "Server", false);
    const struct lw_map_entry *cases = report_ranked(grid.arena, &digest->cases, oldest_open_first);
    for (size_t i = 0; i < count && i < CASES_LISTED_MAX; i++) {
        const struct case_record *record = cases[i].value;
        grid_cell(&grid, cases[i].key);
        grid_cell(&grid, times_format(grid.arena, "%Y-%m-%d %H:%M", record->opened_at_ms));
        grid_cell(&grid, record->cause);
        grid_cell(&grid, record->server);
    }
    page_write(out, "<div class=\"card\">");
    page_table(out, &grid);
    page_write(out, "</div>\n");
}
