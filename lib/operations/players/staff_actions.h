/* Finds a player in the changes that support asked for at the desk. */
#pragma once

#include "operations/players/stored.h"

/* Whether the change is to this player, or has their UUID anywhere in it. */
bool lw_action_is_about(struct lw_arena *arena, const struct lw_stored *stored,
                        const StaffAction *action);

/* The command that takes the player out of the action, or NULL if it does not name them. */
RedactAction *lw_action_redaction(struct lw_arena *arena, const struct lw_stored *stored,
                                  const StaffAction *action);
