package lootworks.plugin.platform;

import java.util.Locale;
import net.kyori.adventure.text.Component;

/** A player or the console: someone who types commands and reads messages. */
public interface CommandSource {
    String name();

    /** Returns the language of a player's client. The console has {@link Locale#ROOT}. */
    Locale locale();

    /** Sends a line of chat, from any thread. */
    void send(Component message);

    /**
     * Tells whether this source has a permission. If nobody has set the node, operators have it,
     * and other players have it if {@code byDefault} is true.
     */
    boolean has(String node, boolean byDefault);

    default boolean has(String node) {
        return has(node, false);
    }
}
