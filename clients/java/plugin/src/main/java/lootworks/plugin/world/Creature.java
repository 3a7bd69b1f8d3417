package lootworks.plugin.world;

import java.util.List;
import java.util.Optional;
import lootworks.plugin.platform.Place;

/** A player or a mob, as skills and bosses act on it. Call it on the scheduler that owns it. */
public interface Creature {
    Place place();

    /** Returns false once it has died or left the world. */
    boolean isAlive();

    double health();

    double maxHealth();

    /** Returns its potion effects, each with the ticks that it has left. */
    List<Effect> effects();

    /** Adds an effect as a potion does, so a stronger one of the same type stays. */
    void addEffect(Effect effect);

    void removeEffect(String type);

    void ignite(int ticks);

    /** Sets its velocity, in blocks for each tick. */
    void push(double x, double y, double z);

    default Optional<Effect> effect(String type) {
        return effects().stream().filter(effect -> effect.type().equals(type)).findFirst();
    }
}
