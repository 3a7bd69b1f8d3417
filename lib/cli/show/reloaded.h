/* The outcome of a reload, a config push or a rollback, as text and as JSON. */
#pragma once

#include "cli/call.h"
#include "operations/cluster/reload.h"

/* Each instance's outcome, and the problems. */
void cli_show_reloaded(struct cli_call *call, const struct lw_reloaded *reloaded);

/* A new config changes no stored realm policy, so this says what realms.yml still waits for. */
void cli_note_realm_differences(struct cli_call *call, const struct lw_reloaded *reloaded);
