/* Players' debts, as every verb shows them. */
#pragma once

#include "cli/call.h"
#include "proto/admin.h"

/* Puts the debts in the JSON under `key`, and prints a line for each that starts with `lead`. */
void cli_show_debts(struct cli_call *call, const char *key, const char *lead, const DebtPage *page);
