/* Questions to the mailbox on the side of a verb, which goes on with or without the answer. */
#pragma once

#include "cli/call.h"
#include "operations/ask.h"
#include "proto/mailbox.h"

#define cli_peek(call, subject, body) lw_peek((call)->op, subject, body)
