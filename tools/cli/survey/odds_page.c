/* The page of chances and prices that a network publishes for its players. */
#include "base/words.h"
#include "cli/show/page.h"
#include "game/colours.h"
#include "tools/cli/survey/survey.h"

enum {
    UNFOLDED_ROWS_MAX = 30,
};

static void write_table(struct lw_arena *arena, FILE *out, const struct lw_sheet_table *table)
{
    struct grid grid = sheet_grid(arena, table);
    page_write(out, "<div class=\"card\">\n<h3>%s</h3>\n",
               lw_without_colours(arena, table->heading.title));
    for (size_t i = 0; i < table->note_count; i++)
        page_write(out, "<p>%s</p>\n", lw_without_colours(arena, table->notes[i]));
    bool folded = table->rows.count > UNFOLDED_ROWS_MAX;
    if (folded)
        page_write(out, "<details><summary>Show all %d rows</summary>\n", (int)table->rows.count);
    page_table(out, &grid);
    page_write(out, folded ? "</details></div>\n" : "</div>\n");
}

static void write_section(struct lw_arena *arena, FILE *out, const struct lw_sheet *sheet,
                          const char *section)
{
    page_write(out, "<div class=\"cards stack\">\n");
    for (size_t i = 0; i < sheet->tables.count; i++) {
        const struct lw_sheet_table *table = sheet->tables.entries[i].value;
        if (!table->heading.unpublished && lw_text_equal(table->heading.section, section))
            write_table(arena, out, table);
    }
    page_write(out, "</div>\n");
}

void survey_write_page(FILE *out, const struct lw_sheet *sheet, const char *title)
{
    struct lw_map sections = {0};
    for (size_t i = 0; i < sheet->tables.count; i++) {
        const struct lw_sheet_table *table = sheet->tables.entries[i].value;
        if (!table->heading.unpublished)
            lw_map_put(sheet->arena, &sections, table->heading.section, table);
    }
    page_begin(out, title);
    page_write(out, "<p>These figures come from the files that the servers play by. Chances are "
                    "rounded, so a column may not add up to exactly 100%%.</p>\n<nav>");
    for (size_t i = 0; i < sections.count; i++)
        page_write(out, "<a href=\"#s%d\">%s</a>", (int)i, sections.entries[i].key);
    page_write(out, "</nav>\n");
    for (size_t i = 0; i < sections.count; i++) {
        page_write(out, "<h2 id=\"s%d\">%s</h2>\n", (int)i, sections.entries[i].key);
        write_section(sheet->arena, out, sheet, sections.entries[i].key);
    }
    page_end(out);
}
