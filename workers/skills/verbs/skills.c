/* `skills`: a player's groups, levels and cooldowns, and the list of skills. */
#include "cli/show/skills.h"

#include <inttypes.h>

#include "base/words.h"
#include "cli/ask.h"
#include "cli/show/grid.h"
#include "game/colours.h"
#include "workers/skills/explain.h"

/* The request's `result` is NULL if there is none to show. */
static struct lw_request ask(struct cli_call *call, const void *body)
{
    struct lw_request request = {.worker = "skills", .body = body};
    if (!cli_ask_about_player(call, &request))
        return (struct lw_request){0};
    cli_put(call, "player", json_string(request.subject));
    cli_put_message(call, request.result);
    return request;
}

static bool show(struct cli_call *call)
{
    struct lw_request request = ask(call, LW_NEW(call->arena, GetSkillProgress));
    if (request.result != NULL)
        cli_show_skills(call, request.result, request.header->decided_at_ms,
                        cli_has(call, "--all"));
    return request.result != NULL;
}

static bool print_groups(struct cli_call *call, const SkillLoadout *loadout)
{
    if (loadout == NULL)
        return false;
    cli_print(call, "The groups of %s: primary %s, secondary %s.\n", cli_text(call, "PLAYER"),
              loadout->primary_group[0] != '\0' ? loadout->primary_group : "none",
              loadout->secondary_group[0] != '\0' ? loadout->secondary_group : "none");
    return true;
}

static bool select_group(struct cli_call *call)
{
    SelectSkillGroup *body = LW_NEW(call->arena, SelectSkillGroup);
    body->group = LW_BORROW(cli_text(call, "GROUP"));
    body->by_admin = true;
    return print_groups(call, ask(call, body).result);
}

static bool deselect_group(struct cli_call *call)
{
    DeselectSkillGroup *body = LW_NEW(call->arena, DeselectSkillGroup);
    body->group = LW_BORROW(cli_text(call, "GROUP"));
    return print_groups(call, ask(call, body).result);
}

static bool set_level(struct cli_call *call)
{
    int64_t level = 0;
    if (!cli_integer(call, "LEVEL", 0, SKILL_LEVEL_MAX, &level))
        return false;
    SetSkillLevel *body = LW_NEW(call->arena, SetSkillLevel);
    body->skill = LW_BORROW(cli_text(call, "SKILL"));
    body->level = (uint32_t)level;
    const SkillStanding *standing = ask(call, body).result;
    if (standing == NULL)
        return false;
    cli_print(call, "%s %s %s at level %" PRIu32 " of %" PRIu32 ".\n", cli_text(call, "PLAYER"),
              cli_have(call), standing->skill, standing->level, standing->max_level);
    if (standing->level > 0 && !standing->usable)
        cli_print(call, "It acts once the %s group is selected.\n", standing->group);
    return true;
}

static bool make_ready(struct cli_call *call)
{
    ClearSkillCooldowns *body = LW_NEW(call->arena, ClearSkillCooldowns);
    bool one = cli_has(call, "--skill");
    body->skill = LW_BORROW(one ? cli_text(call, "--skill") : "");
    if (one && body->skill[0] == '\0')
        return cli_usage_error(call, "--skill is empty. Leave it out to end every cooldown.");
    if (ask(call, body).result == NULL)
        return false;
    cli_print(call, "%s is ready for %s.\n", one ? body->skill : "Every skill",
              cli_text(call, "PLAYER"));
    return true;
}

static bool list(struct cli_call *call)
{
    const struct skills_config *config = cli_load(call, skills_load);
    struct grid grid = {.arena = call->arena};
    grid_column(&grid, "Group", false);
    grid_column(&grid, "Skill", false);
    grid_column(&grid, "Levels", true);
    grid_column(&grid, "At the highest", false);
    json_t *skills = json_array();
    for (size_t i = 0; i < SKILL_COUNT; i++) {
        const struct skill *skill = &config->skills[i];
        if (!skill->enabled)
            continue;
        grid_cell(&grid, skill->group->name);
        grid_cell(&grid, skill->name);
        grid_cell(&grid, words_integer(call->arena, skill->max_level));
        grid_cell(&grid, lw_without_colours(call->arena,
                                            skill_describe(call->arena, skill, skill->max_level)));
        json_array_append_new(skills, json_pack("{ss ss sI}", "skill", skill->name, "group",
                                                skill->group->name, "max_level",
                                                (json_int_t)skill->max_level));
    }
    cli_put(call, "skills", skills);
    grid_print(call, &grid);
    return true;
}

CLI_TOPIC(skills, "Skills",
          {
              .words = "skills show",
              .arguments = "PLAYER",
              .summary = "Show a player's groups, levels and cooldowns",
              .flags = {CLI_REALM_FLAG, {"--all", NULL, "list the skills at level 0 too"}},
              .examples = {"skills show Notch"},
              .reach = CLI_ASKS,
              .ledger = "skills",
              .run = show,
          },
          {
              .words = "skills select",
              .arguments = "GROUP PLAYER",
              .summary = "Put a group in a player's first free slot, whatever their permissions",
              .flags = {CLI_REALM_FLAG},
              .examples = {"skills select Miner Notch"},
              .reach = CLI_CHANGES,
              .ledger = "skills",
              .run = select_group,
          },
          {
              .words = "skills deselect",
              .arguments = "GROUP PLAYER",
              .summary = "Free a group's slot, and keep its levels",
              .flags = {CLI_REALM_FLAG},
              .examples = {"skills deselect Miner Notch"},
              .reach = CLI_CHANGES,
              .ledger = "skills",
              .run = deselect_group,
          },
          {
              .words = "skills set",
              .arguments = "SKILL LEVEL PLAYER",
              .summary = "Set a skill's level, with no XP taken or given",
              .flags = {CLI_REALM_FLAG},
              .examples = {"skills set VeinMiner 5 Notch"},
              .reach = CLI_CHANGES,
              .ledger = "skills",
              .run = set_level,
          },
          {
              .words = "skills clear-cooldowns",
              .arguments = "PLAYER",
              .summary = "Make a player's skills ready",
              .flags = {CLI_REALM_FLAG, {"--skill", "NAME", "only this one"}},
              .examples = {"skills clear-cooldowns Notch --skill NetFishing"},
              .reach = CLI_CHANGES,
              .ledger = "skills",
              .run = make_ready,
          },
          {
              .words = "skills list",
              .summary = "List the skills in the config",
              .examples = {"skills list"},
              .reach = CLI_READS_CONFIG,
              .run = list,
          });
