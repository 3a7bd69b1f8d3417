/*
 * Shell completion. The shell's script only passes the command line to this code, so it always
 * matches the table of verbs.
 */
#pragma once

#include "cli/call.h"

#define CLI_COMPLETE_WORD "__complete"

/* Prints what the last argument could become, one a line. None leaves the shell to offer files. */
void cli_complete(struct cli_call *call, int argc, char *const *argv);

/* For "bash", "zsh" or "fish". */
const char *cli_completion_script(const char *shell);
