package lootworks.minestom.world;

import lootworks.minestom.MinestomItem;
import lootworks.minestom.Phases;
import lootworks.minestom.Town;
import net.minestom.server.ServerFlag;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.damage.Damage;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.event.entity.EntityAttackEvent;
import net.minestom.server.event.entity.EntityDamageEvent;
import net.minestom.server.event.player.PlayerDeathEvent;
import net.minestom.server.item.ItemStack;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.tag.Tag;

/**
 * Melee and armour, in a simple form of the game's own rules. Minestom deals no damage by itself.
 */
public final class Combat {
    /** A mob whose attacks something else has a say in. */
    public interface Attacker {
        /** Returns what it deals before armour. */
        double damageTo(LivingEntity victim, double gameDamage);

        void struck(LivingEntity victim);
    }

    private static final Tag<Long> LAST_SWING = Tag.Transient("last_swing");
    private static final float KNOCKBACK = 0.4f;

    private Combat() {}

    static void listen(Phases phases) {
        phases.vanilla().addListener(EntityAttackEvent.class, Combat::attacked);
        phases.guards()
                .addListener(
                        EntityDamageEvent.class,
                        event -> {
                            boolean duel =
                                    event.getEntity() instanceof Player
                                            && event.getDamage().getAttacker() instanceof Player;
                            if (duel && Town.isProtected(event.getEntity().getPosition())) {
                                event.setCancelled(true);
                            }
                        });
        phases.vanilla()
                .addListener(
                        PlayerDeathEvent.class,
                        event -> {
                            event.getPlayer().clearEffects();
                            event.setChatMessage(null);
                        });
    }

    private static void attacked(EntityAttackEvent event) {
        if (!(event.getEntity() instanceof LivingEntity attacker)
                || attacker.isDead()
                || !(event.getTarget() instanceof LivingEntity victim)) {
            return;
        }
        double damage = attacker.getAttributeValue(Attribute.ATTACK_DAMAGE);
        if (attacker instanceof Player player) {
            damage = (damage + sharpness(player.getItemInMainHand())) * swingStrength(player);
        }
        if (hurt(
                        victim,
                        attacker instanceof Player
                                ? DamageType.PLAYER_ATTACK
                                : DamageType.MOB_ATTACK,
                        attacker,
                        damage)
                && victim instanceof Player) {
            double yaw = Math.toRadians(attacker.getPosition().yaw());
            victim.takeKnockback(KNOCKBACK, Math.sin(yaw), -Math.cos(yaw));
        }
    }

    private static double sharpness(ItemStack weapon) {
        int level =
                MinestomItem.of(weapon)
                        .map(item -> item.enchantments().getOrDefault("sharpness", 0))
                        .orElse(0);
        return level == 0 ? 0 : 0.5 + 0.5 * level;
    }

    /** A swing before the weapon has recharged deals as little as a fifth. */
    private static double swingStrength(Player player) {
        Long last = player.getAndSetTag(LAST_SWING, player.getAliveTicks());
        double recharge =
                ServerFlag.SERVER_TICKS_PER_SECOND
                        / player.getAttributeValue(Attribute.ATTACK_SPEED);
        double charge =
                last == null ? 1 : Math.min(1, (player.getAliveTicks() - last + 0.5) / recharge);
        return 0.2 + 0.8 * charge * charge;
    }

    /**
     * Deals damage that armour reduces. Returns false if it was cancelled.
     *
     * @param attacker may be null
     */
    public static boolean hurt(
            LivingEntity victim, RegistryKey<DamageType> type, Entity attacker, double gameDamage) {
        double damage =
                attacker instanceof Attacker special
                        ? special.damageTo(victim, gameDamage)
                        : gameDamage;
        double armour = victim.getAttributeValue(Attribute.ARMOR);
        double toughness = victim.getAttributeValue(Attribute.ARMOR_TOUGHNESS);
        double absorbed =
                Math.min(20, Math.max(armour / 5, armour - damage / (2 + toughness / 4))) / 25;
        boolean landed =
                victim.damage(
                        new Damage(
                                type, attacker, attacker, null, (float) (damage * (1 - absorbed))));
        if (landed && attacker instanceof Attacker special) {
            special.struck(victim);
        }
        return landed;
    }
}
