package lootworks.plugin.platform;

/** A player or a mob that can have potion effects. */
public interface Affectable {
    /** Adds an effect such as "night_vision". One that the server does not have is ignored. */
    default void addEffect(String effect, int amplifier, int ticks) {}
}
