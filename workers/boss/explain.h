/* The bosses' health and loot, as tables. */
#pragma once

#include "decision/sheet.h"
#include "workers/boss/config.h"

void boss_explain(struct lw_sheet *sheet, const void *loaded);

/* One boss. `level` is the spawn's, and with BOSS_LEVEL_DYNAMIC, what depends on it is left out. */
void boss_explain_one(struct lw_sheet *sheet, const struct boss_config *config,
                      const struct boss_file *boss, uint32_t level);
