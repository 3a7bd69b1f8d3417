/* The command line of the program "lootworks-NAME": a worker, or the desk. */
#pragma once

#include "settings/settings.h"

/*
 * Gathers the settings flags. False if the program should now end with *status: it has answered
 * --help or --version, or reported a usage error.
 */
bool lw_flags_parse(struct lw_arena *arena, const char *name, const char *help, int argc,
                    char **argv, struct lw_settings_input *input, int *status);
