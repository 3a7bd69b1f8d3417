/* The three ways to use a skill: a command, a passive's report, and a roll for more drops. */
#include "workers/skills/use.h"

#include <inttypes.h>

#include "base/checked.h"
#include "game/goods.h"
#include "game/player.h"
#include "game/stake.h"

enum {
    POTION_EFFECTS_MAX = 64,
    MS_PER_SECOND = 1000,
    MATERIAL_SHOWN_MAX_BYTES = 100,
};

static const char *const condition_phrases[] = {
    [SKILL_CONDITION_SNEAKING] = "the player to be sneaking",
    [SKILL_CONDITION_SHIELD_IN_EITHER_HAND] = "a shield in either hand",
    [SKILL_CONDITION_FROM_BEHIND] = "an attack from behind",
    [SKILL_CONDITION_TARGET_ONLINE] = "a target who is online",
    [SKILL_CONDITION_TARGET_ALIVE] = "a target who is alive",
    [SKILL_CONDITION_TARGET_DEAD] = "a target who is dead",
    [SKILL_CONDITION_TARGET_IN_SIGHT] = "a target in sight",
    [SKILL_CONDITION_SAFE_DESTINATION] = "a safe place behind the target",
    [SKILL_CONDITION_ROD_CAST] = "a cast fishing rod",
    [SKILL_CONDITION_NATURAL_BLOCK] = "a block that no player placed",
    [SKILL_CONDITION_CROP_MATURE] = "a mature crop",
    [SKILL_CONDITION_CROP_GROWING] = "a crop that can still grow",
    [SKILL_CONDITION_PLANTED_BY_PLAYER] = "a crop that the player planted with it",
    [SKILL_CONDITION_VICTIM_IS_ANIMAL] = "an animal",
    [SKILL_CONDITION_BREWER_ONLINE] = "the stand's brewer to be online",
    [SKILL_CONDITION_POTION_NOT_EXTENDED] = "a potion that it has not extended before",
};

static const char *const mode_phrases[] = {
    [SKILL_MODE_PASSIVE] = "is passive: it acts by itself",
    [SKILL_MODE_REPORTED] = "is passive: it acts by itself",
    [SKILL_MODE_ROLLED] = "adds to drops: it is rolled when something drops",
    [SKILL_MODE_ACTIVE] = "is active: the player's command starts it",
};

bool skill_scene_has(const SkillScene *scene, SkillCondition condition)
{
    for (size_t i = 0; i < scene->n_conditions; i++)
        if (scene->conditions[i] == condition)
            return true;
    return condition == SKILL_CONDITION_UNSPECIFIED;
}

static lw_verdict check_material(const struct skill_use *use)
{
    const struct skill *skill = use->skill;
    /* An active skill's list says what it finds, not where it can be used. */
    if (skill->applies_to.count == 0 || skill->nature->mode == SKILL_MODE_ACTIVE)
        return REFUSAL_NONE;
    struct lw_arena *arena = use->decision->arena;
    const char *material = lw_bukkit_name(arena, use->scene->material);
    for (size_t i = 0; i < skill->applies_to.count; i++) {
        if (lw_text_equal(skill->applies_to.items[i], material)) {
            lw_audit_fact(use->decision, "material", "%s", material);
            return REFUSAL_NONE;
        }
    }
    return lw_refuse(use->decision, REFUSAL_CONDITION_NOT_MET, "%s does not apply to '%s'.",
                     skill->name, lw_text_clip(arena, material, MATERIAL_SHOWN_MAX_BYTES));
}

static lw_verdict check_scene(const struct skill_use *use)
{
    const SkillScene *scene = use->scene;
    const struct skill_nature *nature = use->skill->nature;
    if (scene->health < 0 || scene->max_health < 0 || scene->damage < 0 ||
        scene->distance_blocks < 0 || scene->n_potion_effects > POTION_EFFECTS_MAX)
        return lw_refuse(use->decision, REFUSAL_BAD_FIELD,
                         "The scene must have no negative number, and at most %d potion effects.",
                         POTION_EFFECTS_MAX);
    if (nature->target == SKILL_TARGET_NAMED_PLAYER) {
        if (!lw_player_is_id(scene->target))
            return REFUSAL_BAD_TARGET;
        use->used->target = scene->target;
        lw_audit_fact(use->decision, "target", "%s", scene->target);
    }
    for (size_t i = 0; i < SKILL_CONDITIONS_MAX; i++)
        if (!skill_scene_has(scene, nature->conditions[i]))
            return lw_refuse(use->decision, REFUSAL_CONDITION_NOT_MET, "%s needs %s.", nature->name,
                             condition_phrases[nature->conditions[i]]);
    return check_material(use);
}

/* A skill can be used if it is learned and its group is selected. */
static lw_verdict begin(struct skill_use *use, const char *word, const SkillScene *scene,
                        SkillMode mode)
{
    struct lw_decision *decision = use->decision;
    LW_TRY(learner_find_skill(decision, word, &use->skill));
    const struct skill *skill = use->skill;
    lw_audit_fact(decision, "skill", "%s", skill->name);
    SkillMode own = skill->nature->mode;
    if (own != mode && !(own == SKILL_MODE_PASSIVE && mode == SKILL_MODE_REPORTED))
        return lw_refuse(decision, REFUSAL_WRONG_MODE, "%s %s.", skill->name, mode_phrases[own]);
    LW_TRY(learner_require_active(decision, skill));
    use->level = learner_level(decision, skill);
    if (use->level == 0)
        return lw_refuse(decision, REFUSAL_NOT_LEARNED, "%s has not been learned.", skill->name);
    lw_audit_fact(decision, "level", "%" PRIu32, use->level);
    use->scene = scene != NULL ? scene : LW_NEW(decision->arena, SkillScene);
    use->used = LW_NEW(decision->arena, SkillUsed);
    return REFUSAL_NONE;
}

static lw_verdict perform(struct skill_use *use)
{
    LW_TRY(check_scene(use));
    if (use->skill->nature->outcome != NULL)
        LW_TRY(use->skill->nature->outcome(use));
    for (size_t i = 0; i < use->item_count; i++)
        lw_deliver(use->decision, lw_good_item(use->decision->arena, use->items[i]));
    return REFUSAL_NONE;
}

static lw_verdict perform_if_ready(struct skill_use *use, int64_t at_ms, const char *activation_id)
{
    struct lw_decision *decision = use->decision;
    SkillUsed *used = use->used;
    SkillEffect *effect = used->effect = skill_effect(decision->arena, use->skill, use->level);
    effect->ready_at_ms = learner_cooldown_end(decision, use->skill, at_ms);
    if (effect->ready_at_ms != 0) {
        lw_reply(decision, used);
        return lw_refuse(decision, REFUSAL_ON_COOLDOWN, "%s is ready in %" PRId64 " s.",
                         use->skill->name,
                         (effect->ready_at_ms - at_ms + MS_PER_SECOND - 1) / MS_PER_SECOND);
    }
    LW_TRY(perform(use));

    for (size_t i = 0; i < use->item_count; i++)
        LW_APPEND(decision->arena, used->loot, used->n_loot,
                  lw_good_item(decision->arena, use->items[i]));
    if (at_ms + effect->cooldown_ms > decision->now_ms) {
        /* Once the loot is on its way, a cancel would make it free. */
        used->activation_id = LW_BORROW(use->item_count == 0 ? activation_id : "");
        effect->ready_at_ms = at_ms + effect->cooldown_ms;
        learner_start_cooldown(decision, use->skill, effect->ready_at_ms, used->activation_id);
    }
    lw_reply(decision, used);
    return REFUSAL_NONE;
}

lw_verdict skills_activate(struct lw_decision *decision)
{
    const ActivateSkill *activate = LW_COMMAND(decision, ActivateSkill);
    struct skill_use use = {.decision = decision};
    LW_TRY(begin(&use, activate->skill, activate->scene, SKILL_MODE_ACTIVE));
    return perform_if_ready(&use, decision->now_ms, decision->header->request_id);
}

/* The server has already acted, so a report that waited in a backlog is judged as of then. */
lw_verdict skills_triggered(struct lw_decision *decision)
{
    const SkillTriggered *triggered = LW_COMMAND(decision, SkillTriggered);
    struct skill_use use = {.decision = decision};
    LW_TRY(begin(&use, triggered->skill, triggered->scene, SKILL_MODE_REPORTED));
    int64_t issued_ms = decision->header->issued_at_ms;
    int64_t at_ms = issued_ms > 0 ? LW_MIN(issued_ms, decision->now_ms) : decision->now_ms;
    LW_TRY(perform_if_ready(&use, at_ms, ""));

    /* The player may have hopped since, to a server whose loadout says that the skill is ready. */
    if (use.used->effect->ready_at_ms != 0) {
        use.used->effect->ready_at_ms = learner_ready_at(decision, use.skill);
        lw_notify(decision, LW_ALL_SERVERS, use.used);
    }
    return REFUSAL_NONE;
}

lw_verdict skills_roll_drops(struct lw_decision *decision)
{
    const RollSkillDrops *roll = LW_COMMAND(decision, RollSkillDrops);
    struct skill_use use = {.decision = decision};
    LW_TRY(begin(&use, roll->skill, roll->scene, SKILL_MODE_ROLLED));
    LW_TRY(skill_take_patterns(&use, roll));
    LW_TRY(perform(&use));

    SkillDrops *drops = LW_REPLY(decision, SkillDrops);
    drops->skill = LW_BORROW(use.skill->name);
    drops->extra = use.items;
    drops->n_extra = use.item_count;
    return REFUSAL_NONE;
}
