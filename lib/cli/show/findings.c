/* Errors and warnings, in the order of their files and lines. */
#include "cli/show/findings.h"

#include <stdlib.h>

static int by_place(const void *left, const void *right)
{
    const struct lw_finding *a = left;
    const struct lw_finding *b = right;
    int order = strcmp(a->place.file, b->place.file);
    if (order == 0)
        order = a->place.line - b->place.line;
    return order != 0 ? order : strcmp(a->message, b->message);
}

void cli_show_findings(struct cli_call *call, const char *level, struct lw_findings findings)
{
    json_t *list = json_array();
    cli_put(call, lw_text_format(call->arena, "%ss", level), list);
    if (findings.count == 0)
        return;
    struct lw_finding *sorted =
        lw_arena_copy(call->arena, findings.items, findings.count * sizeof(*sorted));
    qsort(sorted, findings.count, sizeof(*sorted), by_place);
    for (size_t i = 0; i < findings.count; i++) {
        struct lw_place place = sorted[i].place;
        const char *message = lw_finding_message(call->arena, &sorted[i]);
        const char *line = place.line > 0 ? lw_text_format(call->arena, ":%d", place.line) : "";
        cli_print(call, "%s%s: %s: %s\n", place.file, line, level, message);
        json_array_append_new(list,
                              json_pack("{s:o, s:i, s:o}", "file", lw_json_string(place.file),
                                        "line", place.line, "message", lw_json_string(message)));
    }
    cli_print(call, "\n");
}
