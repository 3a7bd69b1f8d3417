package lootworks.plugin.skills;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.UUID;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.GamePlayer;

/** Who planted a crop or last used a brewing stand, kept in the block's chunk. */
final class Owners {
    private final LootworksPlugin plugin;

    Owners(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Returns the owner, if that player is on this server. */
    Optional<GamePlayer> of(BlockPos block) {
        ByteBuffer id = ByteBuffer.wrap(plugin.platform().chunkData(block, key(block)));
        return id.remaining() == 2 * Long.BYTES
                ? plugin.player(new UUID(id.getLong(), id.getLong()))
                : Optional.empty();
    }

    void set(BlockPos block, GamePlayer owner) {
        ByteBuffer id =
                ByteBuffer.allocate(2 * Long.BYTES)
                        .putLong(owner.id().getMostSignificantBits())
                        .putLong(owner.id().getLeastSignificantBits());
        plugin.platform().setChunkData(block, key(block), id.array());
    }

    void clear(BlockPos block) {
        if (plugin.platform().chunkData(block, key(block)).length > 0) {
            plugin.platform().setChunkData(block, key(block), new byte[0]);
        }
    }

    private static String key(BlockPos block) {
        return "owner_" + (block.x() & 15) + "_" + block.y() + "_" + (block.z() & 15);
    }
}
