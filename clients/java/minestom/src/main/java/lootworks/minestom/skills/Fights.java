package lootworks.minestom.skills;

import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Server;
import lootworks.minestom.world.MinestomCreature;
import lootworks.plugin.skills.Fighting;
import lootworks.plugin.skills.SkillSystem;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.event.entity.EntityDamageEvent;
import net.minestom.server.event.entity.EntityDeathEvent;

/** Tells the skills of hits and kills. */
record Fights(Server server, SkillSystem skills) {
    void listen() {
        server.phases().plugin().addListener(EntityDamageEvent.class, this::adjust);
        server.phases()
                .vanilla()
                .addListener(
                        EntityDamageEvent.class,
                        event ->
                                fighter(event.getDamage())
                                        .ifPresent(
                                                attacker ->
                                                        skills.fighting()
                                                                .meleeLanded(
                                                                        attacker,
                                                                        new MinestomCreature(
                                                                                event
                                                                                        .getEntity()))));
        server.phases()
                .plugin()
                .addListener(
                        EntityDeathEvent.class,
                        event -> {
                            if (event.getEntity() instanceof LivingEntity victim
                                    && victim.getLastDamageSource() != null) {
                                fighter(victim.getLastDamageSource())
                                        .ifPresent(skills.fighting()::killed);
                            }
                        });
    }

    /** Players on this server have no bows, so all of their attacks are melee. */
    private Optional<MinestomPlayer> fighter(Damage damage) {
        return server.visitors().of(damage.getAttacker());
    }

    private void adjust(EntityDamageEvent event) {
        Damage damage = event.getDamage();
        fighter(damage)
                .ifPresent(
                        attacker -> {
                            skills.fighting().attacked(attacker);
                            scale(
                                    damage,
                                    skills.fighting()
                                            .meleeFactor(
                                                    attacker,
                                                    new MinestomCreature(event.getEntity())));
                        });
        Set<Fighting.Harm> harms = EnumSet.noneOf(Fighting.Harm.class);
        if (damage.getAttacker() != null) {
            harms.add(Fighting.Harm.ENTITY);
        }
        if (damage.getType().equals(DamageType.EXPLOSION)) {
            harms.add(Fighting.Harm.EXPLOSION);
        }
        server.visitors()
                .of(event.getEntity())
                .ifPresent(
                        victim ->
                                scale(
                                        damage,
                                        skills.fighting()
                                                .hurtFactor(victim, harms, damage.getAmount())));
    }

    private static void scale(Damage damage, double factor) {
        damage.setAmount((float) (damage.getAmount() * factor));
    }
}
