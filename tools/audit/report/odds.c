/* The report's section on how often each outcome came up. */
#include "audit/odds_json.h"
#include "base/checked.h"
#include "base/words.h"
#include "cli/show/page.h"
#include "tools/audit/report/charts.h"
#include "tools/audit/report/sections.h"

enum {
    UNFOLDED_MAX = 12
};

/* One purpose's outcomes. */
struct die {
    struct lw_map tallies; /* By label. */
    uint64_t throws;
    bool is_implausible;
};

static double by_concern(const void *value)
{
    const struct die *die = value;
    return die->is_implausible ? INFINITY : (double)die->throws;
}

static double by_expected(const void *value)
{
    return ((const struct lw_odds_tally *)value)->expected;
}

static struct lw_map dice_of(const struct digest *digest)
{
    struct lw_map dice = {0};
    for (size_t i = 0; i < digest->odds.tallies.count; i++) {
        const struct lw_odds_tally *tally = digest->odds.tallies.entries[i].value;
        const char *name = lw_text_format(digest->arena, "%s: %s", tally->worker, tally->purpose);
        struct die *die = lw_map_get(&dice, name);
        if (tally->throws == 0)
            continue;
        if (die == NULL) {
            die = LW_ALLOC(digest->arena, struct die, 1);
            lw_map_put(digest->arena, &dice, name, die);
        }
        lw_map_put(digest->arena, &die->tallies, tally->label, tally);
        die->throws += tally->hits;
        die->is_implausible |= lw_odds_is_implausible(&digest->odds, tally);
    }
    return dice;
}

static void write_outcome(FILE *out, const struct digest *digest, const struct lw_odds_tally *tally)
{
    struct lw_arena *arena = digest->arena;
    double throws = (double)tally->throws;
    double margin = lw_odds_margin(tally, ODDS_OUTSIDE_BAND_CHANCE);
    bool is_implausible = lw_odds_is_implausible(&digest->odds, tally);
    page_write(out,
               "<tr><th scope=\"row\">%s<td class=\"right\">%s<td class=\"right%s\">%s"
               "<td title=\"%s times; the band is %s to %s\">",
               tally->label, words_chance(arena, tally->expected / throws),
               is_implausible ? " bad" : "", words_chance(arena, (double)tally->hits / throws),
               words_integer(arena, (int64_t)tally->hits),
               words_chance(arena, LW_MAX(tally->expected - margin, 0) / throws),
               words_chance(arena, LW_MIN(tally->expected + margin, throws) / throws));
    chart_deviation(out, ((double)tally->hits - tally->expected) / margin, is_implausible);
    page_write(out, "\n");
}

static void write_die(FILE *out, const struct digest *digest, const char *name,
                      const struct die *die)
{
    page_write(out, "<div class=\"card\">\n<h3>%s</h3>\n<p>%s. <b class=\"bad\">%s</b></p>\n", name,
               words_count(digest->arena, die->throws, "throw"),
               die->is_implausible ? "Fair dice would not do this." : "");
    page_write(out, "<table>\n<thead><tr><th>Outcome<th class=\"right\">Published"
                    "<th class=\"right\">Observed<th class=\"chart\">Band<tbody>\n");
    const struct lw_map_entry *tallies = report_ranked(digest->arena, &die->tallies, by_expected);
    for (size_t i = 0; i < die->tallies.count; i++)
        write_outcome(out, digest, tallies[i].value);
    page_write(out, "</table>\n</div>\n");
}

void report_odds(FILE *out, const struct digest *digest)
{
    struct lw_map dice = dice_of(digest);
    if (dice.count == 0) {
        page_write(out, "<p>Nothing was rolled.</p>\n");
        return;
    }
    page_write(out,
               "<p>The line is the published chance, averaged over the throws, and the dot is what "
               "happened. Fair dice stay in the band at least 95 times in 100. A red dot is one "
               "that <code>lootworks verify</code> reports.%s</p>\n<div class=\"cards\">\n",
               digest->odds.full ? " There are more outcomes than a report holds." : "");
    const struct lw_map_entry *ranked = report_ranked(digest->arena, &dice, by_concern);
    for (size_t i = 0; i < dice.count; i++) {
        if (i == UNFOLDED_MAX)
            page_write(out, "</div>\n<details><summary>%d more</summary><div class=\"cards\">\n",
                       (int)(dice.count - i));
        write_die(out, digest, ranked[i].key, ranked[i].value);
    }
    page_write(out, dice.count > UNFOLDED_MAX ? "</div></details>\n" : "</div>\n");
}
