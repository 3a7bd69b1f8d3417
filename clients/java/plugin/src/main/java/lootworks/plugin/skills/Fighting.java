package lootworks.plugin.skills;

import java.util.Optional;
import java.util.Set;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.plugin.world.Effect;
import lootworks.v1.SkillScene;

/** The passives that change a fight: the Warrior's, the Assassin's and StoneSkin. */
public final class Fighting {
    /** What hurts a player. An entity's explosion is both. */
    public enum Harm {
        ENTITY,
        EXPLOSION
    }

    /** An attacker is behind within 60 degrees of straight behind. */
    private static final double BEHIND_COSINE = -0.5;

    private final SkillSystem skills;
    private final Loadouts loadouts;

    Fighting(SkillSystem skills) {
        this.skills = skills;
        loadouts = skills.loadouts;
    }

    /** Returns what to multiply the damage of a player's melee hit by, before armour. */
    public double meleeFactor(GamePlayer attacker, Creature victim) {
        double factor = 1 + share(attacker, "BrutalStrength", "DamageBonusPercent");
        if (isBehind(attacker.place(), victim.place())) {
            factor *= 1 + share(attacker, "Backstab", "DamageBonusPercent");
        }
        Optional<Skill> critical =
                loadouts.find(attacker, "CriticalStrike").filter(loadouts::isLucky);
        if (critical.isPresent()) {
            factor *= critical.get().number("DamageMultiplier");
            attacker.playSound("entity.player.attack.crit", 1);
        }
        return factor;
    }

    private static boolean isBehind(Place attacker, Place victim) {
        double x = attacker.x() - victim.x();
        double z = attacker.z() - victim.z();
        double yaw = Math.toRadians(victim.yaw());
        return (z * Math.cos(yaw) - x * Math.sin(yaw)) / Math.hypot(x, z) < BEHIND_COSINE;
    }

    /** A player's melee hit has landed. */
    public void meleeLanded(GamePlayer attacker, Creature victim) {
        loadouts.find(attacker, "PoisonBlade", SkillSystem.heldMaterial(attacker))
                .filter(loadouts::isLucky)
                .ifPresent(
                        skill ->
                                victim.addEffect(
                                        new Effect(
                                                "POISON",
                                                Math.max(0, skill.whole("PoisonLevel") - 1),
                                                skill.ticks("DurationSeconds"))));
    }

    /** A player has attacked in any way. Call it on the attacker's scheduler. */
    public void attacked(GamePlayer attacker) {
        skills.buffs.endThoseWith(attacker, "EndsOnAttack");
    }

    /**
     * A player is about to be hurt. Returns what to multiply the damage by.
     *
     * @param damage what the player would lose after armour
     */
    public double hurtFactor(GamePlayer player, Set<Harm> harms, double damage) {
        if (damage <= 0) {
            return 1;
        }
        skills.buffs.endThoseWith(player, "EndsOnDamage");
        Avatar avatar = skills.world.avatar(player);
        double factor = 1;
        if (harms.contains(Harm.ENTITY) && avatar.holdsShield()) {
            factor *= rest(share(player, "ShieldWall", "DamageReductionPercent"));
        }
        if (harms.contains(Harm.EXPLOSION)) {
            factor *= rest(share(player, "StoneSkin", "DamageReductionPercent"));
        }
        double reduced = damage * factor;
        loadouts.find(player, "LastStand")
                .ifPresent(skill -> standIfLow(player, avatar, skill, reduced));
        return factor * rest(skills.buffs.guardOf(player));
    }

    private void standIfLow(GamePlayer player, Avatar avatar, Skill skill, double damage) {
        SkillScene.Builder scene =
                SkillScene.newBuilder()
                        .setHealth(avatar.health())
                        .setMaxHealth(avatar.maxHealth())
                        .setDamage(Math.min(damage, avatar.health()));
        if (avatar.health() - damage <= avatar.maxHealth() * skill.share("TriggerHealthPercent")
                && loadouts.trigger(player, skill, scene)) {
            skills.buffs.guard(player, skill, skill.share("DamageReductionPercent"));
            skills.flash(player, "passive.LastStand");
        }
    }

    /** A player has killed a mob or a player. Call it on the killer's scheduler. */
    public void killed(GamePlayer killer) {
        loadouts.find(killer, "BattleFury")
                .filter(skill -> loadouts.trigger(killer, skill, SkillScene.newBuilder()))
                .ifPresent(
                        skill -> {
                            skills.buffs.raise(
                                    killer,
                                    skill,
                                    killer,
                                    Avatar.Stat.ATTACK_SPEED,
                                    skill.share("AttackSpeedBonusPercent"));
                            skills.flash(killer, "passive.BattleFury");
                        });
    }

    private double share(GamePlayer player, String skill, String setting) {
        return loadouts.find(player, skill).map(found -> found.share(setting)).orElse(0.0);
    }

    private static double rest(double share) {
        return Math.max(0, 1 - share);
    }
}
