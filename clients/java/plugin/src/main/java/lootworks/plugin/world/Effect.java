package lootworks.plugin.world;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A potion effect.
 *
 * @param type the game's name in capitals, such as "JUMP_BOOST"
 * @param amplifier 0 for level I
 * @param ticks negative if it never ends
 */
public record Effect(String type, int amplifier, int ticks) {
    /** Tells whether adding the other, of the same type, would give nothing more. */
    public boolean outdoes(Effect other) {
        return amplifier > other.amplifier
                || (amplifier == other.amplifier
                        && (ticks < 0 || (other.ticks >= 0 && ticks >= other.ticks)));
    }

    /** Keeps one effect of each type: the one that a creature would have after getting them all. */
    public static List<Effect> strongestOfEach(Stream<Effect> effects) {
        return List.copyOf(
                effects.collect(
                                Collectors.toMap(
                                        Effect::type,
                                        effect -> effect,
                                        (one, other) -> one.outdoes(other) ? one : other,
                                        LinkedHashMap::new))
                        .values());
    }
}
