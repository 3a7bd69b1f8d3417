/* A worker's command line. */
#pragma once

#include "decision/worker.h"
#include "settings/settings.h"

/*
 * Gathers the settings flags. False if the program should now end with *status: it has answered
 * --help or --version, or reported a usage error.
 */
bool lw_flags_parse(struct lw_arena *arena, const struct lw_worker *worker, int argc, char **argv,
                    struct lw_settings_input *input, int *status);
