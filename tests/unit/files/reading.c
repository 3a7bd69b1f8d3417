/* Shorthands for the tests of the YAML layer. */
#include "tests/unit/files/reading.h"

#include "tests/support/findings.h"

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
    return findings_text(&arena, findings);
}
