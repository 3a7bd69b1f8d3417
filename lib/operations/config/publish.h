/* Carries out a planned config push or rollback on every instance, or on none. */
#pragma once

#include "operations/cluster/reload.h"
#include "operations/config/plan.h"

/*
 * The verdict is LW_RELOAD_APPLY once the change is in force, LW_RELOAD_DROP if it certainly is
 * not, and otherwise undecided. An instance that refuses, stays silent or does not confirm the
 * switch is one of the problems, and no failure. The result is set after a failure too.
 */
bool lw_config_publish(struct lw_call *call, const struct lw_config_plan *plan,
                       struct lw_reloaded *result);
