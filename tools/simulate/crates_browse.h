/* What players look at before they open a crate. */
#pragma once

#include "tools/simulate/play.h"

/* Asks for a menu, a preview, the odds or the placeholders, and checks what comes. */
void crates_browse(struct sim_world *world, struct sim_player *player, const char *crate);
