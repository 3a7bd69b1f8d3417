/* Prints stories and traces. */
#pragma once

#include "audit/story.h"
#include "cli/call.h"

/* Prints a sorted story, and puts "events" and "total" in the JSON. */
void story_tell(struct cli_call *call, const struct story *story, const char *known_subject);

/* Prints where each delivery and case of a trace stands, and the item with that serial. */
void trace_conclude(struct cli_call *call, const struct story *story, const char *id);
