/* The game's config for a verb that reads it: the pushed version in force, or else a folder. */
#pragma once

#include "cli/call.h"

/*
 * Sets the call's `config`, once. It fails only with `config-source: pushed`. Otherwise, if it
 * cannot read the pushed version, it says so and takes the folder.
 */
bool cli_find_config(struct cli_call *call);

/* Notes that the config has errors, if it has any. */
void cli_note_config_errors(struct cli_call *call, const struct lw_report *report);
