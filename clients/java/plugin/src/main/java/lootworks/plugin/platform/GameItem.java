package lootworks.plugin.platform;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import net.kyori.adventure.text.Component;

/** A stack that is not empty. It never changes: each {@code with} method returns a copy. */
public interface GameItem {
    /** Returns Bukkit's name, such as "DIAMOND_SWORD". */
    String material();

    int amount();

    /** Returns the most that one slot may hold. */
    int maxAmount();

    /** Returns nothing for an item that has no durability. */
    OptionalInt damage();

    /**
     * Returns the game's own enchantments, or those stored in a book. Names in the namespace
     * "minecraft" come without it: "sharpness".
     */
    Map<String, Integer> enchantments();

    /** Returns the custom name. */
    Optional<Component> name();

    List<Component> lore();

    /**
     * Returns the plugins' tags, which on Paper are the persistent data container, by keys such as
     * "elitemobs:elitelevel". Only a Byte, an Integer, a Long, a Double or a String is listed.
     */
    Map<String, Object> tags();

    /** Returns the whole item in the server's own encoding. It may be slow. */
    byte[] encode();

    /** Tells whether the two are equal in everything but the amount. */
    boolean isSimilar(GameItem other);

    GameItem withAmount(int amount);

    GameItem withDamage(int damage);

    /**
     * Replaces all of {@link #enchantments}, with levels from 1 to 255. A name that the server does
     * not know is left out.
     */
    GameItem withEnchantments(Map<String, Integer> enchantments);

    GameItem withName(Component name);

    GameItem withLore(List<Component> lore);

    /** Sets a tag, or removes it if the value is null. */
    GameItem withTag(String key, Object value);
}
