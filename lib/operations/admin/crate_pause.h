/* Pausing and resuming one crate, with the verb's --reason. */
#pragma once

#include "cli/call.h"

/* Once it returns, no later opening can miss the change. False is reported. */
bool crate_pause_set(struct cli_call *call, const char *crate, bool paused);
