/* A report's findings, as text and as JSON. */
#pragma once

#include "cli/call.h"

/* The level is "error" or "warning", and its plural is the key in the JSON. */
void cli_show_findings(struct cli_call *call, const char *level, struct lw_findings findings);
