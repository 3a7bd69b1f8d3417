/* The doctor's checks of the pushed config. */
#pragma once

#include "operations/cluster/checkup.h"

/* Checks the config topic. Returns the version in force, or NULL if instances read folders. */
const char *checkup_config(struct checkup *checkup);

/* Compares the config of the instance `who` with that version. */
void checkup_instance_config(struct checkup *checkup, const char *version, const char *who,
                             const struct lw_card *card);
