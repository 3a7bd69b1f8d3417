/* A player's skills, in columns. */
#include "cli/show/skills.h"

#include <inttypes.h>

#include "base/words.h"
#include "cli/show/grid.h"

enum {
    MS_PER_SECOND = 1000
};

static const char *group_in(const SkillProgress *progress, SkillSlot slot)
{
    for (size_t i = 0; i < progress->n_groups; i++)
        if (progress->groups[i]->slot == slot)
            return progress->groups[i]->group;
    return "none";
}

static const char *state_of(struct lw_arena *arena, const SkillStanding *skill, int64_t now_ms)
{
    if (!skill->usable)
        return skill->level == 0 ? "not learned" : "group not selected";
    if (skill->ready_at_ms == 0)
        return "ready";
    return lw_text_format(arena, "ready in %" PRId64 " s",
                          (skill->ready_at_ms - now_ms + MS_PER_SECOND - 1) / MS_PER_SECOND);
}

void cli_show_skills(struct cli_call *call, const SkillProgress *progress, int64_t now_ms,
                     bool every_skill)
{
    struct lw_arena *arena = call->arena;
    cli_print(call, "Skill groups: primary %s, secondary %s\n",
              group_in(progress, SKILL_SLOT_PRIMARY), group_in(progress, SKILL_SLOT_SECONDARY));
    struct grid grid = {.arena = arena};
    grid_column(&grid, "Skill", false);
    grid_column(&grid, "Group", false);
    grid_column(&grid, "Level", true);
    grid_column(&grid, "Next (XP)", true);
    grid_column(&grid, "State", false);
    for (size_t i = 0; i < progress->n_skills; i++) {
        const SkillStanding *skill = progress->skills[i];
        if (skill->level == 0 && !every_skill)
            continue;
        grid_cell(&grid, skill->skill);
        grid_cell(&grid, skill->group);
        grid_cell(&grid,
                  lw_text_format(arena, "%" PRIu32 "/%" PRIu32, skill->level, skill->max_level));
        grid_cell(&grid, skill->offer == SKILL_OFFER_MAXED
                             ? "-"
                             : words_integer(arena, skill->price_points));
        grid_cell(&grid, state_of(arena, skill, now_ms));
    }
    if (grid.cell_count > 0)
        grid_print(call, &grid);
    else
        cli_print(call, "  No skill is learned.\n");
}
