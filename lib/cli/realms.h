/* The warning about a realm that no player has joined. */
#pragma once

#include "cli/peek.h"
#include "operations/realms.h"

/* Warns, on standard error and in the JSON, if what was just sent to that realm may never come. */
void realms_warn(struct cli_call *call, const char *realm);

#define realms_known(call) lw_realms_known((call)->op)
#define realms_doubt lw_realm_doubt
#define realms_count lw_realms_count
