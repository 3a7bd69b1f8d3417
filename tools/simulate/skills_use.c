/* A player uses a skill, then tries again too soon, or has the server cancel it. */
#include "tools/simulate/skills_use.h"

#include "proto/skills.h"

#define CARGO "BEACON" /* What a player slips in among the drops. */

enum {
    RETRY_MAX_MS = 1000,
    DROP_MAX_AMOUNT = 30,
    POTION_TICKS = 3600,
};

struct activation {
    struct sim_player *player;
    ActivateSkill *body;
    int64_t ready_at_ms; /* After the first use. */
    const char *realm;   /* Of that use, if each realm has its own cooldowns. */
    uint64_t sequence;
};

static void add_potion(struct lw_arena *arena, SkillScene *scene, const char *type,
                       PotionCategory category)
{
    SkillPotionEffect *potion = LW_NEW(arena, SkillPotionEffect);
    potion->type = LW_BORROW(type);
    potion->category = category;
    potion->duration_ticks = POTION_TICKS;
    LW_APPEND(arena, scene->potion_effects, scene->n_potion_effects, potion);
}

/* Nearly always, one in which the skill can act. */
static SkillScene *scene_for(struct sim_world *world, const SkillEffect *effect)
{
    struct lw_arena *arena = sim_scratch(world);
    SkillScene *scene = LW_NEW(arena, SkillScene);
    if (!sim_chance(world, 0.05)) {
        scene->conditions = effect->conditions;
        scene->n_conditions = effect->n_conditions;
    }
    if (effect->n_applies_to > 0)
        scene->material = effect->applies_to[sim_random(world, (uint32_t)effect->n_applies_to)];
    size_t target = sim_random(world, (uint32_t)sim_player_count(world));
    scene->target = LW_BORROW(sim_player_at(world, target)->id);
    scene->health = 6;
    scene->max_health = 20;
    scene->damage = 3;
    scene->distance_blocks = 5;
    add_potion(arena, scene, "SPEED", POTION_CATEGORY_BENEFICIAL);
    add_potion(arena, scene, "POISON", POTION_CATEGORY_HARMFUL);
    return scene;
}

static void on_retried(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const struct activation *activation = answer->context;
    /* A split between the two uses may have taken the cooldown to another realm. */
    bool same_cooldown =
        lw_text_equal(answer->header->realm, activation->realm) &&
        (activation->realm[0] == '\0' || answer->header->sequence == activation->sequence + 1);
    if (same_cooldown && answer->refusal[0] == '\0' &&
        answer->header->decided_at_ms < activation->ready_at_ms &&
        !sim_skills_admins_meddle(activation->player))
        sim_problem(world, "%s used %s again before its cooldown ended.", activation->player->name,
                    activation->body->skill);
}

/* By now the player may be on another server. */
static void retry(struct sim_world *world, void *state, void *context)
{
    (void)state;
    struct activation *activation = context;
    SIM_SEND(world, activation->body, .player = activation->player, .then = on_retried,
             .context = activation);
}

static void on_activated(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    struct activation *activation = answer->context;
    const SkillUsed *used = LW_BODY(answer->envelope, SkillUsed);
    if (used == NULL || used->effect == NULL || answer->refusal[0] != '\0')
        return;
    sim_count(world, "activations", 1);
    activation->realm = lw_text_copy(sim_arena(world), answer->header->realm);
    activation->sequence = answer->header->sequence;
    activation->ready_at_ms = used->effect->ready_at_ms;
    if (used->activation_id[0] != '\0' && sim_chance(world, 0.2)) {
        CancelSkillActivation *cancel = LW_NEW(sim_scratch(world), CancelSkillActivation);
        cancel->activation_id = used->activation_id;
        SIM_SEND(world, cancel, .server = answer->server, .subject = activation->player->id);
    } else if (sim_chance(world, 0.5)) {
        sim_after(world, 1 + sim_random(world, RETRY_MAX_MS), retry, activation);
    }
}

static void activate(struct sim_world *world, struct sim_player *player, const SkillEffect *effect)
{
    ActivateSkill *body = LW_NEW(sim_scratch(world), ActivateSkill);
    body->skill = effect->n_aliases > 0 ? effect->aliases[0] : effect->skill;
    body->scene = scene_for(world, effect);
    struct activation *activation = LW_ALLOC(sim_arena(world), struct activation, 1);
    activation->player = player;
    activation->body = lw_message_clone(sim_arena(world), body);
    SIM_SEND(world, body, .player = player, .then = on_activated, .context = activation);
}

static void on_drops(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const SkillDrops *drops = LW_BODY(answer->envelope, SkillDrops);
    for (size_t i = 0; drops != NULL && i < drops->n_extra; i++) {
        sim_count(world, "extra drops", drops->extra[i]->amount);
        if (lw_text_equal(drops->extra[i]->material, CARGO))
            sim_problem(world, "%s copied an item that no loot table drops.", drops->skill);
    }
}

static void roll(struct sim_world *world, struct sim_player *player, const SkillEffect *effect)
{
    struct lw_arena *arena = sim_scratch(world);
    RollSkillDrops *body = LW_NEW(arena, RollSkillDrops);
    body->skill = effect->skill;
    body->scene = scene_for(world, effect);
    static const char *const materials[] = {"COD", "BEEF", "COAL", "WHEAT", "NETHER_WART", CARGO};
    for (size_t i = 0; i < LW_COUNT(materials); i++)
        LW_APPEND(arena, body->drops, body->n_drops,
                  lw_item_new(arena, materials[i], 1 + sim_random(world, DROP_MAX_AMOUNT)));
    SIM_SEND(world, body, .player = player, .then = on_drops);
}

static void report(struct sim_world *world, struct sim_player *player, const SkillEffect *effect)
{
    SkillTriggered *body = LW_NEW(sim_scratch(world), SkillTriggered);
    body->skill = effect->skill;
    body->scene = scene_for(world, effect);
    if (effect->ready_at_ms == 0 &&
        SIM_SEND(world, body, .kind = SIM_SILENT_EVENT, .player = player))
        sim_count(world, "passives reported", 1);
}

struct hold {
    const char *name;
    const char *skill;
};

/* The report may be lost, so the release carries the cooldown too. */
static void on_held(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const struct hold *hold = answer->context;
    const SkillLoadout *loadout = LW_BODY(answer->envelope, SkillLoadout);
    if (loadout == NULL)
        return;
    if (!lw_text_equal(loadout->hold, hold->name))
        sim_problem(world, "The hold %s was answered with the hold '%s'.", hold->name,
                    loadout->hold);
    ReleaseSkills *release = LW_NEW(sim_scratch(world), ReleaseSkills);
    release->hold = LW_BORROW(hold->name);
    for (size_t i = 0; i < loadout->n_effects; i++) {
        const SkillEffect *effect = loadout->effects[i];
        if (!lw_text_equal(effect->skill, hold->skill) || effect->ready_at_ms != 0)
            continue;
        report(world, answer->player, effect);
        SkillCooldownLeft *left = LW_NEW(sim_scratch(world), SkillCooldownLeft);
        left->skill = effect->skill;
        left->left_ms = effect->cooldown_ms;
        LW_APPEND(sim_scratch(world), release->cooldowns, release->n_cooldowns, left);
    }
    SIM_SEND(world, release, .server = answer->server, .subject = answer->player->id);
}

static void report_under_hold(struct sim_world *world, struct sim_player *player,
                              const SkillEffect *effect)
{
    struct hold *hold = LW_ALLOC(sim_arena(world), struct hold, 1);
    *hold =
        (struct hold){sim_fresh_id(world, "hold"), lw_text_copy(sim_arena(world), effect->skill)};
    HoldSkills *body = LW_NEW(sim_scratch(world), HoldSkills);
    body->hold = LW_BORROW(hold->name);
    SIM_SEND(world, body, .kind = SIM_QUERY, .player = player, .then = on_held, .context = hold);
}

static void on_loadout(struct sim_world *world, void *state, const struct sim_answer *answer)
{
    (void)state;
    const SkillLoadout *loadout = LW_BODY(answer->envelope, SkillLoadout);
    if (loadout == NULL || loadout->n_effects == 0)
        return;
    const SkillEffect *effect = loadout->effects[sim_random(world, (uint32_t)loadout->n_effects)];
    if (!lw_text_equal(effect->group, loadout->primary_group) &&
        !lw_text_equal(effect->group, loadout->secondary_group))
        sim_problem(world, "A loadout has %s, whose group is not selected.", effect->skill);
    if (effect->mode == SKILL_MODE_ACTIVE)
        activate(world, answer->player, effect);
    else if (effect->mode == SKILL_MODE_ROLLED)
        roll(world, answer->player, effect);
    else if (effect->cooldown_ms > 0)
        report_under_hold(world, answer->player, effect);
    else
        report(world, answer->player, effect);
}

void sim_skills_use(struct sim_world *world, struct sim_player *player)
{
    SIM_SEND(world, LW_NEW(sim_scratch(world), GetSkillLoadout), .kind = SIM_QUERY,
             .player = player, .then = on_loadout);
}
