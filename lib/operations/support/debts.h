/* Players' debts, as every verb shows them. */
#pragma once

#include "cli/call.h"
#include "proto/admin.h"

/* Appends each debt to the JSON array, and prints a line for it that starts with `lead`. */
void debts_show(struct cli_call *call, json_t *list, const char *lead, const DebtPage *page);
