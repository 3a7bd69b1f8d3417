package lootworks.plugin.skills;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Effect;
import lootworks.v1.SkillCondition;
import lootworks.v1.SkillPotionEffect;
import lootworks.v1.SkillScene;

/** What each active skill does. */
final class Actives {
    private final SkillSystem skills;
    private final SkillWorld world;
    private final Map<String, Active> byName;

    Actives(SkillSystem skills) {
        this.skills = skills;
        world = skills.world;
        byName =
                Map.ofEntries(
                        Map.entry(
                                "WarCry",
                                Active.always(
                                        (user, skill) ->
                                                rally(
                                                        user,
                                                        skill,
                                                        Avatar.Stat.ATTACK_DAMAGE,
                                                        "DamageBonusPercent"))),
                        Map.entry(
                                "Blessing",
                                Active.always(
                                        (user, skill) ->
                                                rally(
                                                        user,
                                                        skill,
                                                        Avatar.Stat.ARMOR,
                                                        "ArmorBonusPercent"))),
                        Map.entry("Regeneration", Active.always(this::regenerate)),
                        Map.entry(
                                "Stealth",
                                Active.always((user, skill) -> vanish(skills, user, skill))),
                        Map.entry("Geologist", Active.always(new OreScan(skills)::show)),
                        Map.<String, Active>entry("Heal", this::heal),
                        Map.<String, Active>entry("Purify", this::purify),
                        Map.<String, Active>entry("Resurrection", this::resurrect),
                        Map.<String, Active>entry("NetFishing", this::netFish),
                        Map.entry("ShadowStep", new ShadowStep(skills)),
                        Map.entry(
                                "DurationExtender",
                                new DurationExtender(world, skills.plugin.heldGoods())));
    }

    Optional<Active> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    private void rally(GamePlayer user, Skill skill, Avatar.Stat stat, String setting) {
        Place centre = user.place();
        for (GamePlayer player : skills.plugin.players()) {
            player.scheduler()
                    .execute(
                            () -> {
                                if (skills.plugin.isHere(player)
                                        && !player.isDead()
                                        && player.place().distance(centre)
                                                <= skill.number("RadiusBlocks")) {
                                    skills.buffs.raise(
                                            user, skill, player, stat, skill.share(setting));
                                    if (!player.equals(user)) {
                                        skills.messages.send(
                                                player,
                                                "received." + skill.name(),
                                                "player",
                                                user.name());
                                    }
                                }
                            });
        }
    }

    private void regenerate(GamePlayer user, Skill skill) {
        skills.buffs.give(
                user,
                skill,
                new Effect(
                        "REGENERATION",
                        skill.whole("RegenerationLevel") - 1,
                        skill.ticks("DurationSeconds")));
    }

    static void vanish(SkillSystem skills, GamePlayer user, Skill skill) {
        skills.buffs.give(
                user, skill, new Effect("INVISIBILITY", 0, skill.ticks("InvisibilitySeconds")));
        skills.buffs.give(
                user,
                skill,
                new Effect("SPEED", skill.whole("SpeedLevel") - 1, skill.ticks("SpeedSeconds")));
    }

    private SkillScene.Builder sceneOf(GamePlayer target) {
        Avatar avatar = world.avatar(target);
        return SkillScene.newBuilder()
                .setTarget(target.id().toString())
                .setHealth(avatar.health())
                .setMaxHealth(avatar.maxHealth())
                .addConditions(SkillCondition.SKILL_CONDITION_TARGET_ONLINE)
                .addConditions(
                        target.isDead()
                                ? SkillCondition.SKILL_CONDITION_TARGET_DEAD
                                : SkillCondition.SKILL_CONDITION_TARGET_ALIVE);
    }

    private Active.Use heal(GamePlayer user, GamePlayer target, Skill skill) {
        Avatar avatar = world.avatar(target);
        return new Active.Use(
                sceneOf(target).build(),
                used -> {
                    // Health given to a dead player would be a resurrection at the price of a heal.
                    if (target.isDead() || avatar.health() >= avatar.maxHealth()) {
                        return false;
                    }
                    avatar.setHealth(
                            Math.min(avatar.maxHealth(), avatar.health() + used.getHealth()));
                    return true;
                });
    }

    private Active.Use purify(GamePlayer user, GamePlayer target, Skill skill) {
        Avatar avatar = world.avatar(target);
        return new Active.Use(
                sceneOf(target).addAllPotionEffects(describe(world, avatar.effects())).build(),
                used -> {
                    List<String> present =
                            used.getRemovedEffectsList().stream()
                                    .filter(type -> avatar.effect(type).isPresent())
                                    .toList();
                    present.forEach(avatar::removeEffect);
                    return !present.isEmpty();
                });
    }

    private Active.Use resurrect(GamePlayer user, GamePlayer target, Skill skill) {
        return new Active.Use(
                sceneOf(target).build(),
                used -> target.isDead() && world.avatar(target).respawn(used.getHealth()));
    }

    /** The mailbox delivers the haul, so there is nothing left to perform. */
    private Active.Use netFish(GamePlayer user, GamePlayer target, Skill skill) {
        SkillScene.Builder scene = SkillScene.newBuilder();
        if (world.avatar(user).hasRodCast()) {
            scene.addConditions(SkillCondition.SKILL_CONDITION_ROD_CAST);
        }
        return new Active.Use(scene.build(), used -> true);
    }

    static List<SkillPotionEffect> describe(SkillWorld world, List<Effect> effects) {
        return effects.stream()
                .map(
                        effect ->
                                SkillPotionEffect.newBuilder()
                                        .setType(effect.type())
                                        .setDurationTicks(effect.ticks())
                                        .setCategory(world.category(effect.type()))
                                        .setInstant(world.isInstant(effect.type()))
                                        .build())
                .toList();
    }
}
