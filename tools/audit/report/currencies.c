/* The report's section on where each currency comes from and goes. */
#include "base/decimal.h"
#include "cli/show/page.h"
#include "tools/audit/report/charts.h"
#include "tools/audit/report/sections.h"

static void add_row(struct grid *grid, const char *label, struct amounts amounts, int64_t unit)
{
    grid_cell(grid, label);
    grid_cell(grid, amounts.in > 0 ? lw_decimal_format(grid->arena, amounts.in, unit, true) : "");
    grid_cell(grid, amounts.out > 0 ? lw_decimal_format(grid->arena, amounts.out, unit, true) : "");
}

static void write_currency(FILE *out, const struct digest *digest, const char *name,
                           const struct currency *currency)
{
    struct lw_arena *arena = digest->arena;
    int64_t unit = currency->unit;
    lw_sum net = currency->total.in - currency->total.out;
    page_write(out,
               "<div class=\"card\">\n<h3>%s</h3>\n<p><b class=\"one\">%s in</b>, "
               "<b class=\"two\">%s out</b>, net %s%s</p>\n",
               name, lw_decimal_format(arena, currency->total.in, unit, true),
               lw_decimal_format(arena, currency->total.out, unit, true), net > 0 ? "+" : "",
               lw_decimal_format(arena, net, unit, true));
    chart_flows(out, arena, &digest->timeline, name, (double)unit);

    struct grid grid = {.arena = arena};
    grid_column(&grid, "Reason", false);
    grid_column(&grid, "In", true);
    grid_column(&grid, "Out", true);
    const struct reasons *reasons = &currency->reasons;
    const struct lw_map_entry *ranked = reasons_ranked(arena, reasons);
    struct amounts others = reasons->others;
    for (size_t i = 0; i < reasons->amounts.count; i++) {
        if (i < REPORT_REASONS_LISTED_MAX)
            add_row(&grid, ranked[i].key, *(const struct amounts *)ranked[i].value, unit);
        else
            amounts_merge(&others, *(const struct amounts *)ranked[i].value);
    }
    if (reasons->amounts.count > REPORT_REASONS_LISTED_MAX)
        add_row(&grid, "(others, each smaller)", others, unit);
    page_table(out, &grid);
    if (reasons->overflowed)
        page_write(out,
                   "<p>There were more than %d reasons, so a listed reason's small early amounts "
                   "may be counted among the others. The totals are exact.</p>\n",
                   REASONS_MAX);
    page_write(out, "</div>\n");
}

void report_currencies(FILE *out, const struct digest *digest)
{
    if (digest->currencies.count == 0) {
        page_write(out, "<p>No currency moved.</p>\n");
        return;
    }
    const struct lw_map_entry *currencies = report_ranked(digest->arena, &digest->currencies, NULL);
    page_write(out, "<div class=\"cards\">\n");
    for (size_t i = 0; i < digest->currencies.count; i++)
        write_currency(out, digest, currencies[i].key, currencies[i].value);
    page_write(out, "</div>\n");
}
