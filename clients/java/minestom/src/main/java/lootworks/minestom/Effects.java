package lootworks.minestom;

import lootworks.plugin.platform.Affectable;
import net.kyori.adventure.key.Key;
import net.minestom.server.entity.Entity;
import net.minestom.server.potion.Potion;
import net.minestom.server.potion.PotionEffect;
import net.minestom.server.potion.TimedPotion;

/** Puts the potion effects of custom items on a player or a mob. */
record Effects(Entity entity) implements Affectable {
    /** Minestom would replace a stronger or longer effect, where the game itself keeps it. */
    @Override
    public void addEffect(String name, int amplifier, int ticks) {
        PotionEffect effect = Key.parseable(name) ? PotionEffect.fromKey(name) : null;
        if (effect == null) {
            return;
        }
        TimedPotion had = entity.getEffect(effect);
        if (had == null
                || amplifier > had.potion().amplifier()
                || (amplifier == had.potion().amplifier() && ticks > ticksLeft(had))) {
            entity.addEffect(new Potion(effect, amplifier, ticks));
        }
    }

    private long ticksLeft(TimedPotion timed) {
        int duration = timed.potion().duration();
        return duration == Potion.INFINITE_DURATION
                ? Long.MAX_VALUE
                : timed.startingTicks() + duration - entity.getAliveTicks();
    }
}
