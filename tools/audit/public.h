/* What a player has to check rolls with: published keys, published odds, and a list of the rolls.
 */
#pragma once

#include "cli/call.h"
#include "tools/audit/verify/verifier.h"

/*
 * Reads each file of --fairness and of --odds into the options, in the call's arena. Returns false
 * after printing the error.
 */
bool public_data_read(struct cli_call *call, struct lw_verify_options *options);

/* Prints a line for each throw of the event, and appends it to the JSON array. */
void public_list_rolls(struct cli_call *call, const AuditEvent *event, const char *verdict,
                       json_t *list);
