/*
 * The two menus, each a chest of three rows.
 *
 *     . . . . S . . . .        . . . . G . . . .       S  summary    B  back
 *     . G G G G G G G .        . . s s s s s . .       G  group      R  refresh
 *     . . . . . . . . X        B . . . R . . . X       s  skill      X  close
 */
#include <inttypes.h>

#include "workers/skills/learner.h"

enum {
    MENU_SLOTS = 27,
    SLOT_HEAD = 4,
    SLOT_FIRST_GROUP = 10,
    SLOT_FIRST_SKILL = 11,
    SLOT_BACK = 18,
    SLOT_REFRESH = 22,
    SLOT_CLOSE = 26,
};

struct drawing {
    struct lw_decision *decision;
    const struct skills_config *config;
    const GetSkillMenu *get;
    SkillMenu *menu;
    struct lw_token *tokens; /* Those of the tile that is being drawn. */
    size_t token_count;
};

static void token(struct drawing *drawing, const char *name, const char *value)
{
    LW_APPEND(drawing->decision->arena, drawing->tokens, drawing->token_count,
              (struct lw_token){name, value});
}

static void number_token(struct drawing *drawing, const char *name, int64_t value)
{
    token(drawing, name, lw_text_format(drawing->decision->arena, "%" PRId64, value));
}

static void begin_tokens(struct drawing *drawing)
{
    drawing->tokens = NULL;
    drawing->token_count = 0;
    number_token(drawing, "{Xp}", drawing->menu->xp_points);
}

static char *text(const struct drawing *drawing, const char *key)
{
    const char *template = lw_map_get(&drawing->config->menu_texts, key);
    LW_ASSERT(template != NULL);
    return lw_text_fill(drawing->decision->arena, template, drawing->tokens, drawing->token_count);
}

/* A text that the config has emptied takes no line. */
static void add_line(const struct drawing *drawing, SkillTile *tile, const char *key)
{
    char *line = text(drawing, key);
    if (line[0] != '\0')
        LW_APPEND(drawing->decision->arena, tile->lore, tile->n_lore, line);
}

static SkillTile *add_tile(const struct drawing *drawing, uint32_t slot, const char *icon,
                           const char *name_key, SkillClick left_click)
{
    SkillTile *tile = LW_NEW(drawing->decision->arena, SkillTile);
    tile->slot = slot;
    tile->icon = LW_BORROW(icon);
    tile->name = text(drawing, name_key);
    tile->left_click = left_click;
    LW_APPEND(drawing->decision->arena, drawing->menu->tiles, drawing->menu->n_tiles, tile);
    return tile;
}

static SkillTile *add_group(struct drawing *drawing, uint32_t slot, const struct skill_group *group)
{
    SkillGroupStanding *standing = learner_group_standing(
        drawing->decision, group, drawing->get->permissions, drawing->get->n_permissions);
    begin_tokens(drawing);
    token(drawing, "{Name}", group->display_name);
    token(drawing, "{Description}", group->description);
    number_token(drawing, "{Level}", standing->levels);
    number_token(drawing, "{MaxLevel}", standing->max_levels);

    SkillTile *tile = add_tile(drawing, slot, group->icon, "GroupName", SKILL_CLICK_UNSPECIFIED);
    tile->group = standing;
    add_line(drawing, tile, "GroupDescription");
    add_line(drawing, tile, "Progress");
    if (standing->slot != SKILL_SLOT_UNSPECIFIED)
        add_line(drawing, tile, standing->slot == SKILL_SLOT_PRIMARY ? "Primary" : "Secondary");
    return tile;
}

static void add_group_clicks(const struct drawing *drawing, SkillTile *tile, bool has_free_slot)
{
    if (tile->group->slot != SKILL_SLOT_UNSPECIFIED) {
        tile->left_click = SKILL_CLICK_DESELECT;
        add_line(drawing, tile, "Deselect");
    } else if (!tile->group->permitted) {
        add_line(drawing, tile, "NoPermission");
    } else if (!has_free_slot) {
        add_line(drawing, tile, "NoFreeSlot");
    } else {
        tile->left_click = SKILL_CLICK_SELECT;
        add_line(drawing, tile, "Select");
    }
    tile->right_click = SKILL_CLICK_OPEN_GROUP;
    add_line(drawing, tile, "Open");
}

static void draw_main(struct drawing *drawing)
{
    const struct skill_group *primary = learner_group_in(drawing->decision, SKILL_SLOT_PRIMARY);
    const struct skill_group *secondary = learner_group_in(drawing->decision, SKILL_SLOT_SECONDARY);
    uint32_t levels = 0;
    uint32_t max_levels = 0;
    for (uint32_t i = 0; i < SKILL_GROUP_COUNT; i++) {
        if (!drawing->config->groups[i].enabled)
            continue;
        SkillTile *tile = add_group(drawing, SLOT_FIRST_GROUP + i, &drawing->config->groups[i]);
        add_group_clicks(drawing, tile, primary == NULL || secondary == NULL);
        levels += tile->group->levels;
        max_levels += tile->group->max_levels;
    }

    begin_tokens(drawing);
    const char *none = text(drawing, "FreeSlot");
    token(drawing, "{Primary}", primary != NULL ? primary->display_name : none);
    token(drawing, "{Secondary}", secondary != NULL ? secondary->display_name : none);
    number_token(drawing, "{Level}", levels);
    number_token(drawing, "{MaxLevel}", max_levels);
    drawing->menu->title = text(drawing, "Title");
    SkillTile *tile = add_tile(drawing, SLOT_HEAD, "BOOK", "Summary", SKILL_CLICK_UNSPECIFIED);
    add_line(drawing, tile, "SummaryPrimary");
    add_line(drawing, tile, "SummarySecondary");
    add_line(drawing, tile, "Progress");
    add_line(drawing, tile, "SummaryXp");
}

static void add_skill(struct drawing *drawing, uint32_t slot, const struct skill *skill)
{
    static const char *const offer_keys[] = {
        [SKILL_OFFER_AFFORDABLE] = "Affordable",
        [SKILL_OFFER_TOO_EXPENSIVE] = "TooExpensive",
        [SKILL_OFFER_MAXED] = "Maxed",
        [SKILL_OFFER_GROUP_INACTIVE] = "GroupInactive",
    };
    SkillStanding *standing = learner_standing(drawing->decision, skill, drawing->menu->xp_points);
    begin_tokens(drawing);
    token(drawing, "{Name}", skill->display_name);
    token(drawing, "{Group}", skill->group->display_name);
    token(drawing, "{Effect}", standing->description);
    token(drawing, "{NextEffect}", standing->next_description);
    token(drawing, "{Usage}", standing->usage);
    number_token(drawing, "{Level}", standing->level);
    number_token(drawing, "{MaxLevel}", standing->max_level);
    number_token(drawing, "{Price}", standing->price_points);
    number_token(drawing, "{Missing}", standing->missing_points);

    bool affordable = standing->offer == SKILL_OFFER_AFFORDABLE;
    SkillTile *tile = add_tile(drawing, slot, skill->icon, "SkillName",
                               affordable ? SKILL_CLICK_UPGRADE : SKILL_CLICK_UNSPECIFIED);
    tile->skill = standing;
    if (standing->description[0] != '\0')
        add_line(drawing, tile, "Effect");
    if (standing->next_description[0] != '\0')
        add_line(drawing, tile, "NextEffect");
    if (standing->usage[0] != '\0')
        add_line(drawing, tile, "Usage");
    add_line(drawing, tile, offer_keys[standing->offer]);
}

static void draw_group(struct drawing *drawing, const struct skill_group *group)
{
    add_group(drawing, SLOT_HEAD, group);
    drawing->menu->title = text(drawing, "GroupTitle");
    for (uint32_t i = 0; i < SKILLS_PER_GROUP; i++)
        if (group->skills[i].enabled)
            add_skill(drawing, SLOT_FIRST_SKILL + i, &group->skills[i]);
    begin_tokens(drawing);
    add_tile(drawing, SLOT_BACK, "ARROW", "Back", SKILL_CLICK_BACK);
    add_tile(drawing, SLOT_REFRESH, "SUNFLOWER", "Refresh", SKILL_CLICK_REFRESH);
}

lw_verdict skills_get_menu(struct lw_decision *decision)
{
    const GetSkillMenu *get = LW_COMMAND(decision, GetSkillMenu);
    const struct skill_group *group = NULL;
    int64_t points = 0;
    if (get->group[0] != '\0')
        LW_TRY(learner_find_group(decision, get->group, &group));
    LW_TRY(learner_points(get->experience, &points));

    struct drawing drawing = {.decision = decision, .config = decision->config, .get = get};
    drawing.menu = LW_REPLY(decision, SkillMenu);
    drawing.menu->size = MENU_SLOTS;
    drawing.menu->xp_points = points;
    if (group != NULL)
        draw_group(&drawing, group);
    else
        draw_main(&drawing);
    add_tile(&drawing, SLOT_CLOSE, "BARRIER", "Close", SKILL_CLICK_CLOSE);
    return REFUSAL_NONE;
}
