/* The skills' prices and numbers, for `explain`. */
#pragma once

#include "decision/sheet.h"
#include "workers/skills/skill.h"

/* A table with a row for each level, and one for its loot if it has any. */
void skill_explain(struct lw_sheet *sheet, const struct skills_config *config,
                   const struct skill *skill);

void skills_explain(struct lw_sheet *sheet, const void *loaded);
