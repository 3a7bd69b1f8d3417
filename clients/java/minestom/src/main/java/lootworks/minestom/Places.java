package lootworks.minestom;

import java.util.Locale;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import net.kyori.adventure.key.Key;
import net.minestom.server.coordinate.BlockVec;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.Entity;

/** Converts between the plugin's positions and names, and Minestom's. There is one world. */
public final class Places {
    private Places() {}

    public static Place place(Pos pos) {
        return new Place(Town.NAME, pos.x(), pos.y(), pos.z(), pos.yaw(), pos.pitch());
    }

    public static BlockPos block(Point point) {
        return new BlockPos(Town.NAME, point.blockX(), point.blockY(), point.blockZ());
    }

    /** Throws {@link IllegalArgumentException} for another world. */
    public static Pos pos(Place place) {
        requireTown(place.world());
        return new Pos(place.x(), place.y(), place.z(), place.yaw(), place.pitch());
    }

    /** Throws {@link IllegalArgumentException} for another world. */
    public static BlockVec point(BlockPos block) {
        requireTown(block.world());
        return new BlockVec(block.x(), block.y(), block.z());
    }

    /**
     * Moves an entity before it returns. If the chunk were not loaded first, Minestom would finish
     * the move on the thread that loads it. A player's next step could then undo half of the move,
     * and leave their client without the chunks around them.
     */
    public static void teleport(Entity entity, Pos place) {
        entity.getInstance().loadChunk(place).join();
        entity.teleport(place);
    }

    /** Returns "DIAMOND_ORE" for minecraft:diamond_ore. */
    public static String bukkitName(Key key) {
        return key.value().toUpperCase(Locale.ROOT);
    }

    /**
     * Returns minecraft:diamond_ore for "DIAMOND_ORE", or throws {@link IllegalArgumentException}.
     */
    public static Key key(String bukkitName) {
        String name = bukkitName.toLowerCase(Locale.ROOT);
        if (!Key.parseable(name)) {
            throw new IllegalArgumentException(
                    "'" + bukkitName + "' is not a name that the game has.");
        }
        return Key.key(name);
    }

    private static void requireTown(String world) {
        if (!world.equals(Town.NAME)) {
            throw new IllegalArgumentException("This server has no world '" + world + "'.");
        }
    }
}
