/* Shorthands for the tests of the YAML layer. */
#include "tests/unit/files/reading.h"

struct lw_arena arena;
struct lw_report report;

const struct lw_yaml *parse_bytes(const void *data, size_t size)
{
    report = (struct lw_report){.arena = &arena};
    return lw_yaml_parse(&report, "a.yml", (struct lw_bytes){data, size});
}

const struct lw_yaml *parse(const char *text)
{
    return parse_bytes(text, strlen(text));
}

const char *lines_of(struct lw_findings findings)
{
    const char *lines = "";
    for (size_t i = 0; i < findings.count; i++)
        lines =
            lw_text_format(&arena, "%s%s\n", lines, lw_finding_format(&arena, &findings.items[i]));
    return lines;
}
