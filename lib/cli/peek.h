/* Questions to the mailbox on the side of a verb, which goes on with or without the answer. */
#pragma once

#include "cli/call.h"
#include "proto/mailbox.h"

/* The body of the answer. It waits only briefly, and returns NULL without a word if none comes. */
const void *cli_peek(struct cli_call *call, const char *subject, const void *body);
