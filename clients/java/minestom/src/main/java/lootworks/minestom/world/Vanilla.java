package lootworks.minestom.world;

import java.util.function.Supplier;
import lootworks.minestom.Places;
import lootworks.minestom.Server;
import lootworks.minestom.Town;
import lootworks.plugin.platform.BlockPos;
import net.minestom.server.coordinate.Point;
import net.minestom.server.instance.Chunk;
import net.minestom.server.instance.Instance;
import net.minestom.server.registry.RegistryKey;
import net.minestom.server.world.biome.Biome;

/** The game's own mechanics that bosses and skills build on. */
public final class Vanilla {
    private Vanilla() {}

    public static void install(Server server) {
        Combat.listen(server.phases());
        Ailments.listen(server.phases().vanilla());
        new WorldCommands(server).register();
    }

    public static boolean isLoaded(Instance town, BlockPos block) {
        return block.world().equals(Town.NAME) && town.isChunkLoaded(Places.point(block));
    }

    /** Minestom lets only the holder of a chunk's lock read the chunk itself. */
    public static <T> T reading(Chunk chunk, Supplier<T> reader) {
        chunk.lockReadLock();
        try {
            return reader.get();
        } finally {
            chunk.unlockReadLock();
        }
    }

    public static void setBiome(Instance town, Point place, RegistryKey<Biome> biome) {
        Chunk chunk = town.loadChunk(place).join();
        chunk.lockWriteLock();
        try {
            chunk.setBiome(place, biome);
        } finally {
            chunk.unlockWriteLock();
        }
    }
}
