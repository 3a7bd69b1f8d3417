package lootworks.plugin.platform;

/** A point in a world, with the game's yaw and pitch in degrees. */
public record Place(String world, double x, double y, double z, float yaw, float pitch) {
    public Place(String world, double x, double y, double z) {
        this(world, x, y, z, 0, 0);
    }

    public BlockPos block() {
        return new BlockPos(world, (int) Math.floor(x), (int) Math.floor(y), (int) Math.floor(z));
    }

    /** Returns infinity for a place in another world. */
    public double distance(Place other) {
        return world.equals(other.world)
                ? Math.hypot(Math.hypot(x - other.x, z - other.z), y - other.y)
                : Double.POSITIVE_INFINITY;
    }

    /** Moves as someone who stands here sees it, and turns to face the way back. */
    public Place facing(double right, double up, double ahead) {
        double sin = Math.sin(Math.toRadians(yaw));
        double cos = Math.cos(Math.toRadians(yaw));
        return new Place(
                world,
                x - ahead * sin - right * cos,
                y + up,
                z + ahead * cos - right * sin,
                yaw + 180,
                0);
    }
}
