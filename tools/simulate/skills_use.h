/* The part of the skills play in which a player uses what they have learned. */
#pragma once

#include "tools/simulate/play.h"

/* Admins meddle only with some players, so that the others' cooldowns can be checked. */
static inline bool sim_skills_admins_meddle(const struct sim_player *player)
{
    return player->index % 16 == 0;
}

/* Asks for the loadout, and uses one skill from it in the way that its mode says. */
void sim_skills_use(struct sim_world *world, struct sim_player *player);
