package lootworks.plugin.world;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lootworks.plugin.platform.Place;

/** A mob or a player's body, whose state a test reads and sets. */
public class FakeCreature implements Creature {
    public final Map<String, Effect> effects = new LinkedHashMap<>();
    public Place place = new Place("world", 0.5, 64, 5.5);
    public double health = 20;
    public int fireTicks;
    public List<Double> velocity = List.of();

    @Override
    public Place place() {
        return place;
    }

    @Override
    public boolean isAlive() {
        return health > 0;
    }

    @Override
    public double health() {
        return health;
    }

    @Override
    public double maxHealth() {
        return 20;
    }

    @Override
    public List<Effect> effects() {
        return List.copyOf(effects.values());
    }

    @Override
    public void addEffect(Effect effect) {
        effects.merge(effect.type(), effect, (had, added) -> had.outdoes(added) ? had : added);
    }

    @Override
    public void removeEffect(String type) {
        effects.remove(type);
    }

    @Override
    public void ignite(int ticks) {
        fireTicks = ticks;
    }

    @Override
    public void push(double x, double y, double z) {
        velocity = List.of(x, y, z);
    }

    /** Lets its effects run down. */
    public void age(int ticks) {
        effects.replaceAll(
                (type, effect) -> new Effect(type, effect.amplifier(), effect.ticks() - ticks));
        effects.values().removeIf(effect -> effect.ticks() <= 0);
    }
}
