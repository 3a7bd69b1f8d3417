package lootworks.plugin.platform;

/** A block's position in a world. */
public record BlockPos(String world, int x, int y, int z) {
    public BlockPos plus(int dx, int dy, int dz) {
        return new BlockPos(world, x + dx, y + dy, z + dz);
    }

    public Place centre() {
        return new Place(world, x + 0.5, y + 0.5, z + 0.5);
    }
}
