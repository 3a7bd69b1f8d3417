package lootworks.plugin.platform;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import net.kyori.adventure.text.Component;

/**
 * What the plugin needs from a game server. Any thread may call a method, unless it names a
 * scheduler. The other direction is {@link lootworks.plugin.Events}.
 */
public interface Platform {
    /** Returns the folder of config.yml, the messages and the journal. */
    Path folder();

    /** Returns the scheduler for what belongs to no player and no place. */
    Scheduler global();

    /** Returns the scheduler that owns the blocks and entities at a place. */
    Scheduler at(Place place);

    /** Returns an executor for work that needs no game thread, such as drawing up a message. */
    default Executor background() {
        return ForkJoinPool.commonPool();
    }

    /** Returns milliseconds on a clock that never goes back. */
    default long elapsedMs() {
        return System.nanoTime() / 1_000_000;
    }

    /** Tells whether the server has begun to stop, which some do by first kicking their players. */
    default boolean isStopping() {
        return false;
    }

    CommandSource console();

    /** Runs a command, which has no leading slash, as the console. Call it on {@link #global}. */
    void runAsConsole(String command);

    /** Tells whether the calling thread is that of {@link #global}. */
    default boolean isGlobalThread() {
        return false;
    }

    /** Makes a command known to the server and to players' clients. */
    void register(RootCommand command);

    /**
     * Returns the players that a selector such as "@p" or "@a[distance=..5]" matches. The plugin
     * resolves names, "@s" and a plain "@a" itself.
     *
     * @throws IllegalArgumentException if the server cannot read the selector
     */
    default List<UUID> select(CommandSource source, String selector) {
        throw new IllegalArgumentException(selector);
    }

    /** Returns the last name of a player whom this server has seen, without asking the network. */
    default Optional<String> nameOf(UUID player) {
        return Optional.empty();
    }

    /**
     * Makes one unit of an item.
     *
     * @param material Bukkit's name, such as "DIAMOND_SWORD"
     * @param components data components as SNBT, or ""
     * @throws IllegalArgumentException if the server does not know the material or the components
     */
    GameItem item(String material, String components);

    /**
     * Reads what {@link GameItem#encode} wrote.
     *
     * @throws IllegalArgumentException if the bytes are not an item
     */
    GameItem decode(byte[] encoded);

    /**
     * Returns what {@link #setChunkData} stored in a block's chunk, or no bytes. Call it on the
     * block's scheduler.
     */
    byte[] chunkData(BlockPos block, String key);

    /** Stores bytes that are saved together with a block's chunk. No bytes remove the key. */
    void setChunkData(BlockPos block, String key, byte[] value);

    /** Sets a block, to build an arena. Call it on the block's scheduler. */
    void setBlock(BlockPos block, String material);

    /**
     * Spawns the opponent of an enchanting challenge. It hunts the challenger, drops nothing and is
     * never saved with the world. Call it on the place's scheduler.
     *
     * @param entity Bukkit's name, such as "WITHER_SKELETON"
     * @throws IllegalArgumentException if it cannot be spawned
     */
    Opponent spawnOpponent(
            Place place, String entity, Component name, double health, GamePlayer challenger);

    /**
     * Tells the server's other plugins of a reward's trigger. Call it on the player's scheduler.
     */
    default void publishTrigger(GamePlayer player, String trigger) {}

    /** Asks the server's other plugins whether a challenge may start. False cancels it. */
    default boolean publishChallengeLaunch(GamePlayer player, String challengeId) {
        return true;
    }

    /** Returns the economy of another plugin, if the server has one. */
    default Optional<Economy> economy() {
        return Optional.empty();
    }

    default Optional<EliteMobs> eliteMobs() {
        return Optional.empty();
    }

    /** Tells whether another plugin of this name runs on the server. */
    default boolean hasPlugin(String name) {
        return false;
    }
}
