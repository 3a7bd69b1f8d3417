/* Accepts a command, result or audit topic that was deleted and made again. */
#pragma once

#include "operations/call.h"

/* The worker must run. `accepted` gets the topics' names, and is empty if none was made again. */
bool lw_topics_accept(struct lw_call *call, const char *worker, struct lw_names *accepted);
