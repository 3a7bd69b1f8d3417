/* A player's skills, as `skills show` and `player show` print them. */
#pragma once

#include "cli/call.h"
#include "proto/skills.h"

/* The selected groups, and each skill that is learned, or every skill. */
void cli_show_skills(struct cli_call *call, const SkillProgress *progress, int64_t now_ms,
                     bool every_skill);
