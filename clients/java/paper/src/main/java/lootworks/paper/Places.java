package lootworks.paper;

import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import org.bukkit.Bukkit;
import org.bukkit.Location;
import org.bukkit.World;
import org.bukkit.block.Block;

/** Converts between the core's places and Bukkit's. */
public final class Places {
    private Places() {}

    public static Place of(Location at) {
        return new Place(
                at.getWorld().getName(),
                at.getX(),
                at.getY(),
                at.getZ(),
                at.getYaw(),
                at.getPitch());
    }

    public static BlockPos of(Block block) {
        return new BlockPos(block.getWorld().getName(), block.getX(), block.getY(), block.getZ());
    }

    public static Location location(Place place) {
        return new Location(
                world(place.world()), place.x(), place.y(), place.z(), place.yaw(), place.pitch());
    }

    public static Block block(BlockPos block) {
        return world(block.world()).getBlockAt(block.x(), block.y(), block.z());
    }

    private static World world(String name) {
        World world = Bukkit.getWorld(name);
        if (world == null) {
            throw new IllegalArgumentException("No world called " + name + " is loaded.");
        }
        return world;
    }
}
