/* Follows one id through the log, to what caused it and to what came of it. */
#pragma once

#include "audit/log.h"
#include "tools/audit/story.h"

/* Gathers the events, each without its parts that belong to other trails. False is reported. */
bool trace_follow(struct cli_call *call, const struct audit_query *query, const char *id,
                  struct story *story);

/* From a story that was told: where each delivery and case stands, and the item with that serial.
 */
void trace_conclude(struct cli_call *call, const struct story *story, const char *id);
