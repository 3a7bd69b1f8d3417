package lootworks.minestom.skills;

import java.util.function.Consumer;
import lootworks.minestom.Town;
import lootworks.minestom.world.Vanilla;
import net.minestom.server.coordinate.Point;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.coordinate.Vec;
import net.minestom.server.entity.EntityCreature;
import net.minestom.server.entity.EntityType;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.world.biome.Biome;

/** A place to try the skills, west of the plaza: a field, a pond, a deep pool, a stand and cows. */
final class Homestead {
    private static final int FLOOR = Town.GROUND - 1;

    private Homestead() {}

    static void build(Instance town) {
        fill(-28, -10, place -> town.setBlock(place, Block.FARMLAND.withProperty("moisture", "7")));
        fill(-28, 4, place -> town.setBlock(place, Block.WATER));
        fill(
                -40,
                4,
                place -> {
                    town.setBlock(place, Block.WATER);
                    Vanilla.setBiome(town, place, Biome.DEEP_OCEAN);
                });
        town.setBlock(-18, Town.GROUND, 0, Block.BREWING_STAND);
        for (int i = 0; i < 4; i++) {
            new EntityCreature(EntityType.COW)
                    .setInstance(town, new Pos(-38.5 + 2 * i, Town.GROUND, -6.5));
        }
    }

    private static void fill(int west, int north, Consumer<Point> set) {
        for (int i = 0; i < 64; i++) {
            set.accept(new Vec(west + i % 8, FLOOR, north + i / 8));
        }
    }
}
