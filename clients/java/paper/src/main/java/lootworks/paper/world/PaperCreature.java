package lootworks.paper.world;

import java.util.List;
import java.util.Locale;
import lootworks.paper.Places;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Creature;
import lootworks.plugin.world.Effect;
import org.bukkit.Keyed;
import org.bukkit.NamespacedKey;
import org.bukkit.Registry;
import org.bukkit.attribute.Attribute;
import org.bukkit.entity.LivingEntity;
import org.bukkit.potion.PotionEffect;
import org.bukkit.potion.PotionEffectType;
import org.bukkit.util.Vector;

/** A player or a mob, as the core sees it. */
public class PaperCreature implements Creature {
    private final LivingEntity entity;

    public PaperCreature(LivingEntity entity) {
        this.entity = entity;
    }

    public static Effect effectOf(PotionEffect effect) {
        return new Effect(nameOf(effect.getType()), effect.getAmplifier(), effect.getDuration());
    }

    public static PotionEffect bukkit(Effect effect) {
        return new PotionEffect(type(effect.type()), effect.ticks(), effect.amplifier());
    }

    public static PotionEffectType type(String name) {
        return Registry.MOB_EFFECT.getOrThrow(
                NamespacedKey.minecraft(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns "JUMP_BOOST" for minecraft:jump_boost. */
    public static String nameOf(Keyed keyed) {
        return keyed.getKey().getKey().toUpperCase(Locale.ROOT);
    }

    @Override
    public Place place() {
        return Places.of(entity.getLocation());
    }

    @Override
    public boolean isAlive() {
        return entity.isValid();
    }

    @Override
    public double health() {
        return entity.getHealth();
    }

    @Override
    public double maxHealth() {
        return entity.getAttribute(Attribute.MAX_HEALTH).getValue();
    }

    @Override
    public List<Effect> effects() {
        return entity.getActivePotionEffects().stream().map(PaperCreature::effectOf).toList();
    }

    @Override
    public void addEffect(Effect effect) {
        entity.addPotionEffect(bukkit(effect));
    }

    @Override
    public void removeEffect(String type) {
        entity.removePotionEffect(type(type));
    }

    @Override
    public void ignite(int ticks) {
        entity.setFireTicks(Math.max(ticks, entity.getFireTicks()));
    }

    @Override
    public void push(double x, double y, double z) {
        entity.setVelocity(new Vector(x, y, z));
    }
}
