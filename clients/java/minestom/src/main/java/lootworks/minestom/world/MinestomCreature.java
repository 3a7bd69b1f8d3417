package lootworks.minestom.world;

import java.util.List;
import java.util.Optional;
import lootworks.minestom.Places;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.plugin.world.Effect;
import net.minestom.server.ServerFlag;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.LivingEntity;
import net.minestom.server.entity.attribute.Attribute;
import net.minestom.server.potion.Potion;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.potion.TimedPotion;

/** A player or a mob, as the plugin sees it. */
public class MinestomCreature implements Creature {
    private final LivingEntity entity;

    public MinestomCreature(LivingEntity entity) {
        this.entity = entity;
    }

    @Override
    public Place place() {
        return Places.place(entity.getPosition());
    }

    @Override
    public boolean isAlive() {
        return !entity.isDead() && !entity.isRemoved();
    }

    @Override
    public double health() {
        return Math.max(0, entity.getHealth());
    }

    @Override
    public double maxHealth() {
        return entity.getAttributeValue(Attribute.MAX_HEALTH);
    }

    @Override
    public List<Effect> effects() {
        return entity.getActiveEffects().stream().map(this::left).toList();
    }

    private Effect left(TimedPotion timed) {
        Potion potion = timed.potion();
        long ticks =
                potion.duration() < 0
                        ? -1
                        : Math.max(
                                0,
                                potion.duration()
                                        - (entity.getAliveTicks() - timed.startingTicks()));
        return new Effect(
                Places.bukkitName(potion.effect().key()), potion.amplifier(), (int) ticks);
    }

    @Override
    public void addEffect(Effect effect) {
        if (effect(effect.type()).filter(had -> had.outdoes(effect)).isEmpty()) {
            entity.addEffect(
                    new Potion(
                            type(effect.type()),
                            effect.amplifier(),
                            effect.ticks(),
                            Potion.ICON_FLAG | Potion.PARTICLES_FLAG));
        }
    }

    @Override
    public void removeEffect(String type) {
        entity.removeEffect(type(type));
    }

    /** Throws {@link IllegalArgumentException} for an effect that the game does not have. */
    public static PotionEffect type(String name) {
        return Optional.ofNullable(PotionEffect.fromKey(Places.key(name)))
                .orElseThrow(
                        () -> new IllegalArgumentException("There is no effect " + name + "."));
    }

    @Override
    public void ignite(int ticks) {
        entity.setFireTicks(Math.max(ticks, entity.getFireTicks()));
    }

    @Override
    public void push(double x, double y, double z) {
        entity.setVelocity(new Vec(x, y, z).mul(ServerFlag.SERVER_TICKS_PER_SECOND));
    }
}
