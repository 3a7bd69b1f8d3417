/* Charts, as inline SVG. */
#include "tools/audit/report/charts.h"

#include "base/checked.h"
#include "base/times.h"
#include "base/words.h"
#include "cli/show/page.h"

enum {
    WIDTH = 480,
    HEIGHT = 190,
    LEFT = 52,
    TOP = 10,
    PLOT_WIDTH = WIDTH - LEFT - 4,
    PLOT_HEIGHT = HEIGHT - TOP - 26,
    BAR_WIDTH_MAX = 40,
};

/* The smallest of 1, 2, 5, 10, 20 and so on that is not below the value. */
static double round_step(double value)
{
    double power = pow(10, floor(log10(value)));
    return power * (value <= power ? 1 : value <= 2 * power ? 2 : value <= 5 * power ? 5 : 10);
}

static const char *short_number(struct lw_arena *arena, double value)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T", "P", "E"};
    size_t size = 0;
    for (; fabs(value) >= 1000 && size + 1 < LW_COUNT(suffixes); size++)
        value /= 1000;
    return lw_text_format(arena, "%s%s", words_number(arena, value), suffixes[size]);
}

static const char *bar_time(struct lw_arena *arena, const struct timeline *timeline, size_t bar)
{
    const int64_t minute_ms = 60000;
    int64_t bar_ms = timeline_bar_ms(timeline);
    const char *format = bar_ms < minute_ms             ? "%H:%M:%S"
                         : bar_ms < 24 * 60 * minute_ms ? "%d %b %H:%M"
                                                        : "%d %b %Y";
    return times_format(arena, format, timeline_bar_start_ms(timeline, bar));
}

struct scale {
    double zero_y;
    double height_of_one;
};

static struct scale draw_grid(FILE *out, struct lw_arena *arena, struct amounts most, double unit)
{
    double step = round_step(LW_MAX(((double)most.in + (double)most.out) / 5, 1));
    int above = (int)ceil((double)most.in / step);
    int below = (int)ceil((double)most.out / step);
    double step_height = (double)PLOT_HEIGHT / LW_MAX(above + below, 1);
    for (int line = above; line >= -below; line--) {
        double y = TOP + (above - line) * step_height;
        page_write(out,
                   "<line class=\"%s\" x1=\"%d\" x2=\"%d\" y1=\"%f\" y2=\"%f\"/>"
                   "<text x=\"%d\" y=\"%f\" text-anchor=\"end\">%s</text>\n",
                   line == 0 ? "axis" : "", LEFT, LEFT + PLOT_WIDTH, y, y, LEFT - 6, y + 4,
                   short_number(arena, line * step / unit));
    }
    return (struct scale){TOP + above * step_height, step_height / step};
}

static void draw_times(FILE *out, struct lw_arena *arena, const struct timeline *timeline)
{
    size_t last = timeline_bar_count(timeline) - 1;
    page_write(out, "<text x=\"%d\" y=\"%d\">%s</text>", LEFT, HEIGHT - 6,
               bar_time(arena, timeline, 0));
    page_write(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">per %s</text>",
               LEFT + PLOT_WIDTH / 2, HEIGHT - 6, timeline_bar_name(timeline));
    page_write(out, "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", LEFT + PLOT_WIDTH,
               HEIGHT - 6, bar_time(arena, timeline, last));
}

void chart_flows(FILE *out, struct lw_arena *arena, const struct timeline *timeline,
                 const char *name, double unit)
{
    const struct series *series = lw_map_get(&timeline->series, name);
    size_t count = timeline_bar_count(timeline);
    struct amounts most = {0};
    for (size_t i = 0; i < count; i++) {
        struct amounts bar = timeline_bar(timeline, series, i);
        most = (struct amounts){LW_MAX(most.in, bar.in), LW_MAX(most.out, bar.out)};
    }
    page_write(out, "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"%s over time\">\n", WIDTH,
               HEIGHT, name);
    struct scale scale = draw_grid(out, arena, most, unit);
    double pitch = (double)PLOT_WIDTH / (double)count;
    double width = LW_MIN(pitch * 0.8, BAR_WIDTH_MAX);
    for (size_t i = 0; i < count; i++) {
        struct amounts bar = timeline_bar(timeline, series, i);
        double x = LEFT + ((double)i + 0.5) * pitch - width / 2;
        double rise = (double)bar.in * scale.height_of_one;
        if (bar.in == 0 && bar.out == 0)
            continue;
        page_write(out,
                   "<g><title>%s: %s in, %s out</title>"
                   "<rect class=\"one\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\"/>"
                   "<rect class=\"two\" x=\"%f\" y=\"%f\" width=\"%f\" height=\"%f\"/></g>\n",
                   bar_time(arena, timeline, i), words_number(arena, (double)bar.in / unit),
                   words_number(arena, (double)bar.out / unit), x, scale.zero_y - rise, width, rise,
                   x, scale.zero_y, width, (double)bar.out * scale.height_of_one);
    }
    draw_times(out, arena, timeline);
    page_write(out, "</svg>\n");
}

void chart_deviation(FILE *out, double deviation, bool is_alarming)
{
    double x = 55 + 32 * LW_MIN(LW_MAX(deviation, -1.55), 1.55);
    const char *colour = is_alarming ? "bad" : fabs(deviation) > 1 ? "two" : "one";
    page_write(out,
               "<svg class=\"cell\" viewBox=\"0 0 110 16\" aria-hidden=\"true\">"
               "<rect class=\"band\" x=\"23\" y=\"1\" width=\"64\" height=\"14\" rx=\"3\"/>"
               "<line class=\"axis\" x1=\"55\" x2=\"55\" y2=\"16\"/>"
               "<circle class=\"%s\" cx=\"%f\" cy=\"8\" r=\"4\"/></svg>",
               colour, x);
}

void chart_share(FILE *out, double share)
{
    page_write(out,
               "<svg class=\"cell\" viewBox=\"0 0 110 16\" aria-hidden=\"true\">"
               "<rect class=\"one\" y=\"2\" width=\"%f\" height=\"12\" rx=\"2\"/></svg>",
               110 * share);
}
