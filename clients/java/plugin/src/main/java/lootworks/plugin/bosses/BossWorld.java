package lootworks.plugin.bosses;

import java.util.concurrent.CompletableFuture;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.World;
import net.kyori.adventure.audience.Audience;

/**
 * What bosses need from a game server. Any thread may call it, unless a method names a scheduler.
 */
public interface BossWorld extends World {
    /**
     * Loads the chunk at a place, and keeps it loaded for some seconds. It completes with false if
     * there is no such world.
     */
    CompletableFuture<Boolean> load(Place place);

    /**
     * Spawns a body in a loaded chunk, on the place's scheduler. The body is never saved with the
     * world, never dies or despawns by itself, and drops no equipment.
     *
     * @throws IllegalArgumentException if the server has no such mob
     */
    Body spawn(BodyPlan plan, Place place, Body.Listener listener);

    /**
     * Sets a block, on its scheduler.
     *
     * @param state such as "minecraft:oak_stairs[facing=north]"
     * @throws IllegalArgumentException if the server does not know the state
     */
    void setBlock(BlockPos block, String state);

    /**
     * Returns the player as a receiver of boss bars and music, to use on the player's scheduler.
     */
    Audience audience(GamePlayer player);

    /** Tells the server's other plugins. It is called on the global scheduler. */
    default void publish(BossEvent event) {}
}
