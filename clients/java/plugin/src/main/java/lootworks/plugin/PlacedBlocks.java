package lootworks.plugin;

import java.util.BitSet;
import java.util.List;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Platform;

/**
 * Remembers which blocks players placed, as one bit for each block in the chunk's own data. So a
 * crash that takes a chunk back takes its marks back with it. Call it on the block's scheduler.
 */
public final class PlacedBlocks {
    private final Platform platform;

    PlacedBlocks(Platform platform) {
        this.platform = platform;
    }

    public boolean isPlaced(BlockPos block) {
        return section(block).get(bit(block));
    }

    /** Sets or clears a block's mark, and returns whether it was marked before. */
    public boolean mark(BlockPos block, boolean placed) {
        BitSet section = section(block);
        boolean before = section.get(bit(block));
        if (before != placed) {
            section.set(bit(block), placed);
            platform.setChunkData(block, key(block), section.toByteArray());
        }
        return before;
    }

    /** Moves the marks of blocks that all go one step in the same direction. */
    void move(List<BlockPos> blocks, int dx, int dy, int dz) {
        // All are lifted first, because one block may move to where another was.
        List<Boolean> marks = blocks.stream().map(block -> mark(block, false)).toList();
        for (int i = 0; i < blocks.size(); i++) {
            mark(blocks.get(i).plus(dx, dy, dz), marks.get(i));
        }
    }

    private BitSet section(BlockPos block) {
        return BitSet.valueOf(platform.chunkData(block, key(block)));
    }

    private static String key(BlockPos block) {
        return "placed_" + (block.y() >> 4);
    }

    private static int bit(BlockPos block) {
        return ((block.y() & 15) << 8) | ((block.z() & 15) << 4) | (block.x() & 15);
    }
}
