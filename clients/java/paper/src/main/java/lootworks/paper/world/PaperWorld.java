package lootworks.paper.world;

import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.world.World;
import org.bukkit.Bukkit;

/** What skills and bosses both ask of the server. */
public abstract class PaperWorld implements World {
    @Override
    public boolean isLoaded(BlockPos block) {
        org.bukkit.World world = Bukkit.getWorld(block.world());
        return world != null && world.isChunkLoaded(block.x() >> 4, block.z() >> 4);
    }
}
