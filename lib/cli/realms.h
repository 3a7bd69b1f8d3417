/* The warning about a realm that no player has joined. */
#pragma once

#include "cli/call.h"
#include "operations/mailbox/realms.h"

/* Warns, on standard error and in the JSON, if what was just sent to that realm may never come. */
void realms_warn(struct cli_call *call, const char *realm);
