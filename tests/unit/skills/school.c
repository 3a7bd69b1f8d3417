/* Helpers for the skills worker's tests. */
#include "tests/unit/skills/school.h"

#include "proto/mailbox.h"

struct testbed *school_open(const char *yaml)
{
    struct testbed *bed = testbed_open();
    if (yaml != NULL)
        testbed_file(bed, "skills.yml", yaml);
    const struct lw_report *findings = testbed_start(bed, &skills_worker);
    if (findings->errors.count > 0)
        fail_msg("%s", findings->errors.items[0].message);
    if (findings->warnings.count > 0)
        fail_msg("%s", findings->warnings.items[0].message);
    return bed;
}

struct answer select_group(struct testbed *bed, const char *group)
{
    SelectSkillGroup *select = LW_NEW(&bed->arena, SelectSkillGroup);
    select->group = LW_BORROW(group);
    LW_APPEND(&bed->arena, select->permissions, select->n_permissions,
              lw_text_format(&bed->arena, "lootworks.skills.%s", group));
    return ASK(bed, select);
}

struct answer deselect_group(struct testbed *bed, const char *group)
{
    DeselectSkillGroup *deselect = LW_NEW(&bed->arena, DeselectSkillGroup);
    deselect->group = LW_BORROW(group);
    return ASK(bed, deselect);
}

struct answer set_level(struct testbed *bed, const char *skill, uint32_t level)
{
    SetSkillLevel *set = LW_NEW(&bed->arena, SetSkillLevel);
    set->skill = LW_BORROW(skill);
    set->level = level;
    return ASK(bed, set);
}

struct answer buy(struct testbed *bed, const char *skill, uint32_t level, int64_t points)
{
    UpgradeSkill *upgrade = LW_NEW(&bed->arena, UpgradeSkill);
    upgrade->skill = LW_BORROW(skill);
    upgrade->level = level;
    Stake *stake = LW_NEW(&bed->arena, Stake);
    stake->xp_points = points;
    return ASK(bed, upgrade, .stake = points > 0 ? stake : NULL);
}

void learn(struct testbed *bed, const char *group, const char *skill, uint32_t level)
{
    if (testbed_balance(bed, PLAYER, "group", group) == 0)
        assert_applied(select_group(bed, group));
    assert_applied(set_level(bed, skill, level));
}

const SkillLoadout *loadout(struct testbed *bed)
{
    return REPLY(ASK(bed, LW_NEW(&bed->arena, GetSkillLoadout)), SkillLoadout);
}

const SkillEffect *effect_of(struct testbed *bed, const char *skill)
{
    const SkillLoadout *all = loadout(bed);
    for (size_t i = 0; i < all->n_effects; i++)
        if (lw_text_equal(all->effects[i]->skill, skill))
            return all->effects[i];
    return NULL;
}

double setting_of(const SkillEffect *effect, const char *name)
{
    require(effect != NULL);
    for (size_t i = 0; i < effect->n_settings; i++)
        if (lw_text_equal(effect->settings[i]->name, name))
            return effect->settings[i]->value;
    fail_msg("%s has no %s", effect->skill, name);
    return 0;
}

const SkillStanding *quote(struct testbed *bed, const char *skill, uint32_t level, float bar)
{
    QuoteSkill *body = LW_NEW(&bed->arena, QuoteSkill);
    body->skill = LW_BORROW(skill);
    body->experience = LW_NEW(&bed->arena, PlayerExperience);
    body->experience->level = level;
    body->experience->bar = bar;
    return REPLY(ASK(bed, body), SkillStanding);
}

void add_potion(struct testbed *bed, SkillScene *scene, const char *type, PotionCategory category,
                int32_t ticks)
{
    SkillPotionEffect *potion = LW_NEW(&bed->arena, SkillPotionEffect);
    potion->type = LW_BORROW(type);
    potion->category = category;
    potion->duration_ticks = ticks;
    potion->instant = lw_text_starts_with(type, "INSTANT");
    LW_APPEND(&bed->arena, scene->potion_effects, scene->n_potion_effects, potion);
}

SkillScene *scene_for(struct testbed *bed, const char *skill)
{
    const SkillEffect *effect = effect_of(bed, skill);
    require(effect != NULL);
    effect = lw_message_clone(&bed->arena, effect);
    SkillScene *scene = LW_NEW(&bed->arena, SkillScene);
    scene->conditions = effect->conditions;
    scene->n_conditions = effect->n_conditions;
    if (effect->n_applies_to > 0)
        scene->material = effect->applies_to[0];
    scene->target = OTHER_PLAYER;
    scene->health = 3;
    scene->max_health = 20;
    return scene;
}

ActivateSkill *activation(struct testbed *bed, const char *skill, SkillScene *scene)
{
    ActivateSkill *activate = LW_NEW(&bed->arena, ActivateSkill);
    activate->skill = LW_BORROW(skill);
    activate->scene = scene;
    return activate;
}

SkillTriggered *report(struct testbed *bed, const char *skill, SkillScene *scene)
{
    SkillTriggered *triggered = LW_NEW(&bed->arena, SkillTriggered);
    triggered->skill = LW_BORROW(skill);
    triggered->scene = scene;
    return triggered;
}

int64_t xp_delivered(const struct testbed *bed)
{
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    int64_t points = 0;
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++)
        if (deposit->goods[i]->kind_case == GOOD__KIND_XP_POINTS)
            points += deposit->goods[i]->xp_points;
    return points;
}

uint32_t items_delivered(const struct testbed *bed, const char *material)
{
    const Deposit *deposit = SENT(bed, PLAYER, Deposit);
    uint32_t units = 0;
    for (size_t i = 0; deposit != NULL && i < deposit->n_goods; i++) {
        const Good *good = deposit->goods[i];
        if (good->kind_case == GOOD__KIND_ITEM &&
            (material == NULL || lw_text_equal(good->item->material, material)))
            units += good->item->amount;
    }
    return units;
}

const char *fact(const struct testbed *bed, const char *name)
{
    require(bed->last.event_count > 0);
    const AuditEvent *event = bed->last.events[0];
    for (size_t i = 0; i < event->n_facts; i++)
        if (lw_text_equal(event->facts[i]->name, name))
            return event->facts[i]->value;
    return "";
}
