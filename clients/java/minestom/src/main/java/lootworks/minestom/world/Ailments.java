package lootworks.minestom.world;

import lootworks.minestom.Town;
import net.kyori.adventure.key.Key;
import net.minestom.server.entity.Entity;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.entity.attribute.AttributeInstance;
import net.minestom.server.entity.attribute.AttributeModifier;
import net.minestom.server.entity.attribute.AttributeOperation;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.entity.EntityPotionAddEvent;
import net.minestom.server.event.entity.EntityPotionRemoveEvent;
import net.minestom.server.event.entity.EntityTickEvent;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.potion.TimedPotion;

/** What potion effects and flames do as time passes. Minestom only shows them. */
final class Ailments {
    private static final Key SPEED_BONUS = Key.key("effect.speed");
    private static final int PLAZA_HEALING_TICKS = 40;

    private Ailments() {}

    static void listen(EventNode<Event> events) {
        events.addListener(
                EntityTickEvent.class,
                event -> {
                    if (event.getEntity() instanceof LivingEntity living && !living.isDead()) {
                        tick(living);
                    }
                });
        events.addListener(
                EntityPotionAddEvent.class,
                event -> event.getEntity().scheduleNextTick(Ailments::show));
        events.addListener(
                EntityPotionRemoveEvent.class,
                event -> event.getEntity().scheduleNextTick(Ailments::show));
    }

    private static void tick(LivingEntity living) {
        if (isDue(living, PotionEffect.POISON, 25) && living.getHealth() > 1) {
            living.damage(DamageType.MAGIC, 1);
        }
        if (isDue(living, PotionEffect.WITHER, 40)) {
            living.damage(DamageType.WITHER, 1);
        }
        if (living.getFireTicks() % 20 == 1 && !living.hasEffect(PotionEffect.FIRE_RESISTANCE)) {
            living.damage(DamageType.ON_FIRE, 1);
        }
        // This server has no hunger, so the plaza is where players rest.
        boolean rests =
                living instanceof Player
                        && living.getAliveTicks() % PLAZA_HEALING_TICKS == 0
                        && living.getDistance(Town.PLAZA) < 12;
        if ((rests || isDue(living, PotionEffect.REGENERATION, 50)) && !living.isDead()) {
            living.setHealth(
                    (float)
                            Math.min(
                                    living.getHealth() + 1,
                                    living.getAttributeValue(Attribute.MAX_HEALTH)));
        }
    }

    /** Each level of an effect halves the time between its pulses. */
    private static boolean isDue(LivingEntity living, PotionEffect effect, int periodTicks) {
        TimedPotion timed = living.getEffect(effect);
        return timed != null
                && living.getAliveTicks()
                                % Math.max(
                                        1, periodTicks >> Math.min(30, timed.potion().amplifier()))
                        == 0;
    }

    private static void show(Entity entity) {
        if (entity instanceof LivingEntity living) {
            living.setInvisible(living.hasEffect(PotionEffect.INVISIBILITY));
            AttributeInstance speed = living.getAttribute(Attribute.MOVEMENT_SPEED);
            TimedPotion swift = living.getEffect(PotionEffect.SPEED);
            speed.removeModifier(SPEED_BONUS);
            if (swift != null) {
                speed.addModifier(
                        new AttributeModifier(
                                SPEED_BONUS,
                                0.2 * (swift.potion().amplifier() + 1),
                                AttributeOperation.ADD_MULTIPLIED_TOTAL));
            }
        }
    }
}
