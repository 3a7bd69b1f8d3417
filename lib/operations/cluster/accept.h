/* `topics accept`. */
#pragma once

#include "cli/call.h"

bool accept_topics(struct cli_call *call);
