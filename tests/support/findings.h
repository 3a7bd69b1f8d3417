/* A report's findings as text, for assertions. */
#pragma once

#include "files/report.h"

/* All of them, formatted, one to a line. */
const char *findings_text(struct lw_arena *arena, struct lw_findings findings);
