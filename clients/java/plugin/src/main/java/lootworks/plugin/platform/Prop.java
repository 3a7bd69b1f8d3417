package lootworks.plugin.platform;

/** Something that one player sees in the world. It is never saved, and nobody can pick it up. */
@FunctionalInterface
public interface Prop {
    /** Removes it, from any thread. A second call does nothing. */
    void remove();
}
