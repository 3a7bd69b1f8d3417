/* Shows what a worker answered to a verb's request. */
#pragma once

#include "cli/call.h"
#include "operations/player.h"

/*
 * Takes an operation's return value, and puts "request_id" and "repeated" in the JSON. Returns
 * whether there is a result to show. If there is none and nothing failed, it prints why and the
 * verb ends with success: after a dry run that rolled the dice, or the repeat of an order that is
 * closed or whose player has been erased.
 */
bool cli_answered(struct cli_call *call, bool succeeded, const struct lw_request *request);

/* lw_ask, then cli_answered. */
bool cli_ask(struct cli_call *call, struct lw_request *request);

/* The same, about the player whom the argument PLAYER names. */
bool cli_ask_about_player(struct cli_call *call, struct lw_request *request);

/* lw_grant, then cli_answered. If the grant waits for a name, it prints that and sets *waits. */
bool cli_grant(struct cli_call *call, const char *player, struct lw_request *request, bool *waits);

/* Ends a verb that changes something: says which request id it used, or that it was a dry run. */
void cli_report_change(struct cli_call *call);

/* "has", or under --dry-run "would have". */
const char *cli_have(const struct cli_call *call);
