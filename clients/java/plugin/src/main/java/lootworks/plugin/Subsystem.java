package lootworks.plugin;

import lootworks.client.Reply;
import lootworks.plugin.platform.GamePlayer;

/**
 * One part of the plugin, such as crates. Its constructor takes the {@link LootworksPlugin}, and
 * adds its commands and actions there. {@link LootworksPlugin#add} then has these methods called.
 */
public interface Subsystem {
    /** The player's inventory is final. It runs on the player's scheduler. */
    default void joined(GamePlayer player) {}

    /** The player leaves, or the server stops. It runs before the last save. */
    default void quitting(GamePlayer player) {}

    /** The player has died. */
    default void died(GamePlayer player) {}

    /**
     * A result that nothing waits for. It runs on its subject's scheduler if that is a player who
     * is here, and otherwise on the global one.
     */
    default void notice(Reply<?> notice) {}

    /** The result of a request from before a restart. It runs where {@link #notice} does. */
    default void recovered(Reply<?> reply) {}

    /** An admin has asked the plugin to fetch the cluster's settings again. */
    default void reloaded() {}

    /** The server stops, and every player has quit. Schedulers may no longer run tasks. */
    default void stop() {}
}
