/* A report's findings as text. */
#include "tests/support/findings.h"

#include "base/text.h"

const char *findings_text(struct lw_arena *arena, struct lw_findings findings)
{
    const char *text = "";
    for (size_t i = 0; i < findings.count; i++)
        text = lw_text_format(arena, "%s%s\n", text, lw_finding_format(arena, &findings.items[i]));
    return text;
}
