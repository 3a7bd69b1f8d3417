/* What --realm does for every verb. */
#pragma once

#include "cli/call.h"
#include "operations/mailbox/realms.h"

/* Refuses a misspelt realm, and warns if what is sent to it may never arrive. */
bool realms_check_delivery(struct cli_call *call, const char *realm);

/* Refuses --realm unless the worker of the verb's ledger lists that realm. */
bool realms_check_balances(struct cli_call *call);

/*
 * Checks --realm and runs the verb. If a verb that only reads meets a separate ledger and has no
 * realm, it runs once for each realm.
 */
bool realms_run_verb(struct cli_call *call);
