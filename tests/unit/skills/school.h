/* Short ways to put a player in a state, and to read what the skills worker says. */
#pragma once

#include "game/goods.h"
#include "proto/skills.h"
#include "tests/support/testbed.h"
#include "workers/skills/skills.h"

/* A bed with the worker started on that skills.yml, which must have no finding. NULL for ours. */
struct testbed *school_open(const char *yaml);

/* With the group's default permission. */
struct answer select_group(struct testbed *bed, const char *group);
struct answer deselect_group(struct testbed *bed, const char *group);
struct answer set_level(struct testbed *bed, const char *skill, uint32_t level);
struct answer buy(struct testbed *bed, const char *skill, uint32_t level, int64_t points);

/* Selects the group if it is not selected, and sets the level. */
void learn(struct testbed *bed, const char *group, const char *skill, uint32_t level);

const SkillLoadout *loadout(struct testbed *bed);
const SkillEffect *effect_of(struct testbed *bed,
                             const char *skill); /* NULL if it is not usable. */
double setting_of(const SkillEffect *effect, const char *name);
const SkillStanding *quote(struct testbed *bed, const char *skill, uint32_t level, float bar);

/* A scene in which the skill can act, on OTHER_PLAYER where it needs a target. */
SkillScene *scene_for(struct testbed *bed, const char *skill);
void add_potion(struct testbed *bed, SkillScene *scene, const char *type, PotionCategory category,
                int32_t ticks);

ActivateSkill *activation(struct testbed *bed, const char *skill, SkillScene *scene);
SkillTriggered *report(struct testbed *bed, const char *skill, SkillScene *scene);

/* What the last command sent to PLAYER's mailbox: XP points, and units of one material or any. */
int64_t xp_delivered(const struct testbed *bed);
uint32_t items_delivered(const struct testbed *bed, const char *material);

/* "" if the last command's audit event has no such fact. */
const char *fact(const struct testbed *bed, const char *name);
