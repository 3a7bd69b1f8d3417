package lootworks.plugin.platform;

import java.util.OptionalInt;
import java.util.UUID;
import java.util.function.Function;

/**
 * A mob that a player killed.
 *
 * @param entity Bukkit's name, such as "ZOMBIE"
 * @param stackSize reads the number that a mob-stack plugin keeps on the mob under a metadata key
 * @param survivors gives, two ticks after the kill, the size under that key of what is left of the
 *     stack: 0 if nothing is
 */
public record Kill(
        UUID id,
        String entity,
        Place place,
        Function<String, OptionalInt> stackSize,
        Function<String, Integer> survivors) {
    /** A mob on a server that does not stack mobs. */
    public Kill(UUID id, String entity, Place place) {
        this(id, entity, place, key -> OptionalInt.empty(), key -> 0);
    }
}
