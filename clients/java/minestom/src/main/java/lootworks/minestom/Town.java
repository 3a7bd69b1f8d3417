package lootworks.minestom;

import java.util.Map;
import net.minestom.server.MinecraftServer;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.instance.InstanceContainer;
import net.minestom.server.instance.LightingChunk;
import net.minestom.server.instance.block.Block;
import net.minestom.server.instance.generator.GenerationUnit;

/**
 * The map, which is drawn anew at every start: a plaza, a mine to its east, a boss arena to its
 * south, and the Tide Warden's hall where the example config has it. The rest is flat grass.
 */
public final class Town {
    /** The name by which the config files know this world. */
    public static final String NAME = "world";

    /** The height of a player's feet. */
    public static final int GROUND = 40;

    public static final Pos PLAZA = new Pos(0.5, GROUND, 0.5, 180, 0);
    public static final Pos MINE = new Pos(28.5, GROUND, 0.5, -90, 0);
    public static final Pos ARENA = new Pos(0.5, GROUND, 60.5);
    public static final Pos HALL = new Pos(120.5, GROUND, -58.5, 180, 0);
    private static final Pos FARM = new Pos(-15.5, GROUND, 0.5, 90, 0);
    static final Map<String, Pos> WARPS =
            Map.of("plaza", PLAZA, "mine", MINE, "arena", ARENA, "hall", HALL, "farm", FARM);

    private static final int PLAZA_RADIUS = 12;
    private static final int ARENA_RADIUS = 14;
    private static final int HALL_RADIUS = 9;
    private static final int CELLAR = 22;
    private static final int BEDROCK = 16;
    private static final int NOON = 6000;

    /** The mine's blocks, each as often as it is found. */
    private static final Block[] SEAM = {
        Block.STONE,
        Block.STONE,
        Block.STONE,
        Block.COAL_ORE,
        Block.STONE,
        Block.DEEPSLATE,
        Block.IRON_ORE,
        Block.STONE,
        Block.COAL_ORE,
        Block.STONE,
        Block.DIAMOND_ORE
    };

    private Town() {}

    static InstanceContainer create() {
        InstanceContainer world = MinecraftServer.getInstanceManager().createInstanceContainer();
        world.setChunkSupplier(LightingChunk::new);
        world.setGenerator(Town::generate);
        world.setTime(NOON);
        world.defaultClock().pause();
        return world;
    }

    /** Says whether players may neither break nor place a block here. */
    public static boolean isProtected(Point point) {
        int x = point.blockX();
        int z = point.blockZ();
        return square(x, z) <= PLAZA_RADIUS
                || fromArena(x, z) <= ARENA_RADIUS
                || fromHall(x, z) <= HALL_RADIUS;
    }

    /** Returns the block that grows back here, or null outside the mine. */
    static Block ore(int x, int y, int z) {
        boolean inside = x >= 30 && x <= 45 && Math.abs(z) <= 10 && y >= GROUND && y < GROUND + 4;
        return inside ? SEAM[Math.floorMod(x * 7 + y * 5 + z * 3, SEAM.length)] : null;
    }

    private static void generate(GenerationUnit chunk) {
        chunk.modifier().fillHeight(BEDROCK, BEDROCK + 1, Block.BEDROCK);
        chunk.modifier().fillHeight(BEDROCK + 1, GROUND - 3, Block.STONE);
        chunk.modifier().fillHeight(GROUND - 3, GROUND - 1, Block.DIRT);
        Point from = chunk.absoluteStart();
        Point to = chunk.absoluteEnd();
        for (int x = from.blockX(); x < to.blockX(); x++) {
            for (int z = from.blockZ(); z < to.blockZ(); z++) {
                chunk.modifier().setBlock(x, GROUND - 1, z, floor(x, z));
                for (int y = CELLAR; y < GROUND + 4; y++) {
                    Block block = building(x, y, z);
                    if (block != null) {
                        chunk.modifier().setBlock(x, y, z, block);
                    }
                }
            }
        }
    }

    private static Block floor(int x, int z) {
        if (square(x, z) <= PLAZA_RADIUS) {
            return (x + z) % 2 == 0 ? Block.STONE_BRICKS : Block.POLISHED_ANDESITE;
        }
        if (fromArena(x, z) <= ARENA_RADIUS) {
            return Block.POLISHED_BLACKSTONE_BRICKS;
        }
        if (fromHall(x, z) <= HALL_RADIUS) {
            return Block.PRISMARINE_BRICKS;
        }
        boolean toMine = Math.abs(z) <= 1 && x > 0 && x < 30;
        boolean toArena = Math.abs(x) <= 1 && z > 0 && z < ARENA.blockZ();
        return toMine || toArena ? Block.GRAVEL : Block.GRASS_BLOCK;
    }

    /** Returns what stands on the ground or is dug out of it, or null for neither. */
    private static Block building(int x, int y, int z) {
        if (y < GROUND) {
            return y < CELLAR + 6 && fromHall(x, z) < HALL_RADIUS ? Block.AIR : null;
        }
        boolean gate = Math.abs(x) <= 1 && z < ARENA.blockZ();
        if (fromArena(x, z) == ARENA_RADIUS && !gate) {
            return Block.NETHER_BRICKS;
        }
        if (Math.abs(x) == PLAZA_RADIUS && Math.abs(z) == PLAZA_RADIUS) {
            return y == GROUND + 3 ? Block.GLOWSTONE : Block.OAK_LOG;
        }
        return ore(x, y, z);
    }

    private static int square(int x, int z) {
        return Math.max(Math.abs(x), Math.abs(z));
    }

    private static long fromArena(int x, int z) {
        return Math.round(Math.hypot(x - ARENA.blockX(), z - ARENA.blockZ()));
    }

    private static int fromHall(int x, int z) {
        return square(x - 120, z + 65);
    }
}
