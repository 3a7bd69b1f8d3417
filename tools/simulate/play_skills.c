/* Players click through the menus as a server draws them: select, buy a level, then use it. */
#include <inttypes.h>

#include "proto/skills.h"
#include "tools/simulate/skills_use.h"

enum {
    XP_FOUND_MAX_POINTS = 500
};

struct school {
    char **permissions; /* Those of all groups. */
    size_t permission_count;
};

/* One trip through the menus. */
struct visit {
    int64_t points; /* What the player had when the last menu was asked for. */
    const char *group;
    uint32_t level; /* Being bought. */
};

static void on_progress(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    struct school *school = state;
    const SkillProgress *progress = LW_BODY(answer->envelope, SkillProgress);
    for (size_t i = 0; progress != NULL && i < progress->n_groups; i++)
        LW_APPEND(sim_arena(world), school->permissions, school->permission_count,
                  lw_text_copy(sim_arena(world), progress->groups[i]->permission));
}

static void *start(struct sim_world *world)
{
    SIM_SEND(world, LW_NEW(sim_scratch(world), GetSkillProgress), .kind = SIM_QUERY,
             .subject = sim_player_at(world, 0)->id, .then = on_progress);
    return LW_ALLOC(sim_arena(world), struct school, 1);
}

/* As the game does it, a level at a time. The worker has formulas of its own for the way back. */
static PlayerExperience *on_screen(struct lw_arena *arena, int64_t points)
{
    PlayerExperience *shown = LW_NEW(arena, PlayerExperience);
    for (int64_t next = 7;; shown->level++) {
        if (points < next) {
            shown->bar = (float)points / (float)next;
            return shown;
        }
        points -= next;
        next += shown->level < 15 ? 2 : shown->level < 30 ? 5 : 9;
    }
}

static void open_menu(struct sim_world *world, const struct school *school,
                      struct sim_player *player, struct visit *visit, sim_then *then)
{
    if (player->server == NULL)
        return;
    GetSkillMenu *get = LW_NEW(sim_scratch(world), GetSkillMenu);
    visit->points = sim_xp(player);
    get->group = LW_BORROW(visit->group);
    get->experience = on_screen(sim_scratch(world), visit->points);
    get->permissions = school->permissions;
    get->n_permissions = school->permission_count;
    SIM_SEND(world, get, .kind = SIM_QUERY, .player = player, .then = then, .context = visit);
}

/* Any of the answer's tiles that a left click does that on, or NULL. */
static const SkillTile *any_tile(struct sim_world *world, const struct sim_answer *answer,
                                 SkillClick click)
{
    const SkillMenu *menu = LW_BODY(answer->envelope, SkillMenu);
    const SkillTile *chosen = NULL;
    uint32_t seen = 0;
    for (size_t i = 0; menu != NULL && i < menu->n_tiles; i++)
        if (menu->tiles[i]->left_click == click && sim_random(world, ++seen) == 0)
            chosen = menu->tiles[i];
    return chosen;
}

static void on_bought(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const struct visit *visit = answer->context;
    const SkillStanding *standing = LW_BODY(answer->envelope, SkillStanding);
    if (standing != NULL && answer->refusal[0] == '\0') {
        sim_count(world, "levels bought", 1);
        if (standing->level != visit->level)
            sim_problem(world, "Level %" PRIu32 " of %s was bought, and it is at %" PRIu32 ".",
                        visit->level, standing->skill, standing->level);
    }
    sim_skills_use(world, answer->player);
}

static bool buy(struct sim_world *world, struct sim_player *player, const SkillStanding *standing,
                struct visit *visit)
{
    UpgradeSkill *upgrade = LW_NEW(sim_scratch(world), UpgradeSkill);
    upgrade->skill = standing->skill;
    upgrade->level = visit->level = standing->level + 1;
    /* Now and then a point too few or too many, so that stakes come back. */
    struct sim_stake stake = {.xp_points = standing->price_points};
    if (stake.xp_points > 1 && sim_chance(world, 0.1))
        stake.xp_points += sim_chance(world, 0.5) ? 1 : -1;
    return SIM_SEND(world, upgrade, .player = player, .stake = stake.xp_points > 0 ? &stake : NULL,
                    .then = on_bought, .context = visit);
}

static void on_quote(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const SkillStanding *standing = LW_BODY(answer->envelope, SkillStanding);
    if (standing != NULL && standing->offer == SKILL_OFFER_AFFORDABLE)
        buy(world, answer->player, standing, answer->context);
}

/* As a server does whose menu has been open for a while. */
static bool ask_price(struct sim_world *world, struct sim_player *player,
                      const SkillStanding *standing, struct visit *visit)
{
    QuoteSkill *quote = LW_NEW(sim_scratch(world), QuoteSkill);
    quote->skill = standing->skill;
    quote->experience = on_screen(sim_scratch(world), visit->points);
    return SIM_SEND(world, quote, .kind = SIM_QUERY, .player = player, .then = on_quote,
                    .context = visit);
}

static void on_group_menu(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct visit *visit = answer->context;
    const SkillMenu *menu = LW_BODY(answer->envelope, SkillMenu);
    if (menu != NULL && menu->xp_points != visit->points)
        sim_problem(world, "A player has %" PRId64 " XP points, and the menu says %" PRId64 ".",
                    visit->points, menu->xp_points);
    const SkillTile *tile = any_tile(world, answer, SKILL_CLICK_UPGRADE);
    if (tile == NULL ||
        !(sim_chance(world, 0.2) ? ask_price : buy)(world, answer->player, tile->skill, visit))
        sim_skills_use(world, answer->player);
}

static void on_selected(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    if (answer->refusal[0] == '\0')
        sim_count(world, "groups selected", 1);
    open_menu(world, state, answer->player, answer->context, on_group_menu);
}

static void on_main_menu(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    const struct school *school = state;
    struct visit *visit = answer->context;
    const SkillTile *open = any_tile(world, answer, SKILL_CLICK_SELECT);
    const SkillTile *held = any_tile(world, answer, SKILL_CLICK_DESELECT);
    if (open != NULL && (held == NULL || sim_chance(world, 0.5))) {
        SelectSkillGroup *select = LW_NEW(sim_scratch(world), SelectSkillGroup);
        select->group = open->group->group;
        select->permissions = &open->group->permission;
        select->n_permissions = sim_chance(world, 0.03) ? 0 : 1;
        visit->group = lw_text_copy(sim_arena(world), select->group);
        SIM_SEND(world, select, .player = answer->player, .then = on_selected, .context = visit);
    } else if (held != NULL && sim_chance(world, 0.15)) {
        DeselectSkillGroup *deselect = LW_NEW(sim_scratch(world), DeselectSkillGroup);
        deselect->group = held->group->group;
        SIM_SEND(world, deselect, .player = answer->player);
    } else if (held != NULL) {
        visit->group = lw_text_copy(sim_arena(world), held->group->group);
        open_menu(world, school, answer->player, visit, on_group_menu);
    }
}

static void on_admin_look(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const SkillProgress *progress = LW_BODY(answer->envelope, SkillProgress);
    if (progress == NULL || progress->n_skills == 0)
        return;
    const SkillStanding *skill = progress->skills[sim_random(world, (uint32_t)progress->n_skills)];
    SetSkillLevel *set = LW_NEW(sim_scratch(world), SetSkillLevel);
    set->skill = skill->skill;
    set->level = sim_random(world, skill->max_level + 1);
    SIM_SEND(world, set, .subject = answer->header->subject);
    SIM_SEND(world, LW_NEW(sim_scratch(world), ClearSkillCooldowns),
             .subject = answer->header->subject);
}

static void act(struct sim_world *world, void *state, struct sim_player *player)
{
    if (sim_skills_admins_meddle(player) && sim_chance(world, 0.5))
        SIM_SEND(world, LW_NEW(sim_scratch(world), GetSkillProgress), .kind = SIM_QUERY,
                 .subject = player->id, .then = on_admin_look);
    sim_find(world, player,
             lw_good_xp(sim_scratch(world), 1 + sim_random(world, XP_FOUND_MAX_POINTS)));
    struct visit *visit = LW_ALLOC(sim_arena(world), struct visit, 1);
    visit->group = "";
    open_menu(world, state, player, visit, on_main_menu);
}

const struct sim_play sim_skills_play = {
    .worker = &lw_skills_contract,
    .weight = 10,
    .start = start,
    .act = act,
};
