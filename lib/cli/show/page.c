/* One self-contained HTML page. */
#include "cli/show/page.h"

#include "base/visible.h"

static const char style[] =
    ":root{color-scheme:light dark;--page:#f6f6f3;--card:#fff;--ink:#1d2126;--soft:#5b636e;"
    "--line:#dfe1e4;--band:#d5e3f3;--one:#2166ac;--two:#c4580b;--bad:#c01c28}"
    "@media(prefers-color-scheme:dark){:root{--page:#15171a;--card:#1f2226;--ink:#e8eaed;"
    "--soft:#a1a8b3;--line:#363a41;--band:#2b4360;--one:#6fb0f2;--two:#f0a05a;--bad:#ff7b72}}"
    "*{box-sizing:border-box}"
    "body{margin:0 auto;max-width:68rem;padding:1.5rem 1rem 4rem;background:var(--page);"
    "color:var(--ink);font:15px/1.45 system-ui,sans-serif;overflow-wrap:break-word}"
    "h1{margin:0 0 .3rem;font-size:1.9rem}h2{margin:2.2rem 0 .4rem}h3{margin:0 0 .4rem}"
    "p{margin:.3rem 0 .7rem;color:var(--soft)}a{color:var(--one)}"
    "nav{display:flex;flex-wrap:wrap;gap:.3rem 1.2rem}"
    ".cards{display:grid;gap:1rem;align-items:start;"
    "grid-template-columns:repeat(auto-fill,minmax(min(30rem,100%),1fr))}"
    ".card{padding:1rem;overflow-x:auto;background:var(--card);border:1px solid var(--line);"
    "border-radius:8px}.stack{max-width:54rem;grid-template-columns:minmax(0,1fr)}"
    "summary{margin-top:.5rem;cursor:pointer;color:var(--one)}"
    "table{width:100%;border-collapse:collapse;font-variant-numeric:tabular-nums}"
    "th,td{padding:.3rem .5rem;text-align:left;font-weight:400;border-top:1px solid var(--line)}"
    "thead th{border:0;color:var(--soft);font-size:.85rem}"
    ".right{text-align:right}td.right{white-space:nowrap}.bad{color:var(--bad);font-weight:600}"
    "svg{display:block;width:100%}svg text{fill:var(--soft);font-size:12px}"
    "line{stroke:var(--line)}line.axis{stroke:var(--soft)}"
    "svg.cell,th.chart{width:7rem}details .cards{margin-top:1rem}"
    ".one{color:var(--one);fill:var(--one)}.two{color:var(--two);fill:var(--two)}"
    ".band{fill:var(--band)}svg .bad{fill:var(--bad)}";

static void write_escaped(FILE *out, const char *text)
{
    for (size_t plain; *text != '\0'; text += plain) {
        plain = strcspn(text, "<>&\"'");
        lw_visible_write(out, (struct lw_bytes){(const uint8_t *)text, plain});
        if (text[plain] != '\0')
            fprintf(out, "&#%d;", text[plain++]);
    }
}

void page_write(FILE *out, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *at = markup; *at != '\0'; at++) {
        if (*at != '%' || *++at == '%') {
            fputc(*at, out);
        } else if (*at == 's') {
            write_escaped(out, va_arg(arguments, const char *));
        } else if (*at == 'd') {
            fprintf(out, "%d", va_arg(arguments, int));
        } else {
            LW_ASSERT(*at == 'f');
            fprintf(out, "%.2f", va_arg(arguments, double));
        }
    }
    va_end(arguments);
}

void page_begin(FILE *out, const char *title)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" "
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<style>%s</style>\n",
            style);
    page_write(out, "<title>%s</title>\n<body>\n<h1>%s</h1>\n", title, title);
}

void page_end(FILE *out)
{
    page_write(out, "</body>\n</html>\n");
}

void page_table(FILE *out, const struct grid *grid)
{
    if (grid->column_count == 0 || grid->cell_count == 0)
        return;
    page_write(out, "<table>\n<thead><tr>");
    for (size_t i = 0; i < grid->column_count; i++)
        page_write(out, grid->columns[i].right_aligned ? "<th class=\"right\">%s" : "<th>%s",
                   grid->columns[i].heading);
    page_write(out, "<tbody>");
    for (size_t i = 0; i < grid->cell_count; i++) {
        size_t column = i % grid->column_count;
        if (column == 0)
            page_write(out, "\n<tr><th scope=\"row\">%s", grid->cells[i]);
        else
            page_write(out,
                       grid->columns[column].right_aligned ? "<td class=\"right\">%s" : "<td>%s",
                       grid->cells[i]);
    }
    page_write(out, "\n</table>\n");
}
