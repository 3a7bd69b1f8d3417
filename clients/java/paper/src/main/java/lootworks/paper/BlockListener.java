package lootworks.paper;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import lootworks.plugin.platform.BlockPos;
import org.bukkit.ExplosionResult;
import org.bukkit.Material;
import org.bukkit.NamespacedKey;
import org.bukkit.block.Block;
import org.bukkit.block.BlockFace;
import org.bukkit.block.BlockState;
import org.bukkit.block.PistonMoveReaction;
import org.bukkit.block.data.Ageable;
import org.bukkit.entity.Enderman;
import org.bukkit.entity.FallingBlock;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockBurnEvent;
import org.bukkit.event.block.BlockExplodeEvent;
import org.bukkit.event.block.BlockFertilizeEvent;
import org.bukkit.event.block.BlockGrowEvent;
import org.bukkit.event.block.BlockMultiPlaceEvent;
import org.bukkit.event.block.BlockPistonExtendEvent;
import org.bukkit.event.block.BlockPistonRetractEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.entity.EntityChangeBlockEvent;
import org.bukkit.event.entity.EntityExplodeEvent;
import org.bukkit.event.world.StructureGrowEvent;
import org.bukkit.persistence.PersistentDataContainer;
import org.bukkit.persistence.PersistentDataType;

/** Reports broken blocks, and follows the blocks that players placed wherever they go. */
final class BlockListener implements Listener {
    private static final NamespacedKey WAS_PLACED = PaperPlatform.key("placed");

    private final LootworksPaper plugin;

    BlockListener(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onPlace(BlockPlaceEvent event) {
        if (event instanceof BlockMultiPlaceEvent several) {
            several.getReplacedBlockStates()
                    .forEach(state -> plugin.events().blockPlaced(Places.of(state.getBlock())));
        }
        plugin.events().blockPlaced(Places.of(event.getBlock()));
    }

    /**
     * Plugins fire subclasses of this event to ask whether a block may be broken. Those break none.
     */
    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onBreak(BlockBreakEvent event) {
        Block block = event.getBlock();
        if (event.getClass() == BlockBreakEvent.class) {
            plugin.visit(event.getPlayer())
                    .ifPresent(
                            player ->
                                    plugin.events()
                                            .blockBroken(
                                                    player,
                                                    Places.of(block),
                                                    block.getType().name()));
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onPush(BlockPistonExtendEvent event) {
        moved(event.getBlocks(), event.getDirection());
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onPull(BlockPistonRetractEvent event) {
        moved(event.getBlocks(), event.getDirection());
    }

    /** A falling block carries its mark. What an enderman sets down may have been placed. */
    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onEntityChange(EntityChangeBlockEvent event) {
        BlockPos block = Places.of(event.getBlock());
        if (event.getEntity() instanceof FallingBlock falling) {
            PersistentDataContainer data = falling.getPersistentDataContainer();
            boolean beginsToFall = event.getTo().isAir() || event.getTo() == Material.WATER;
            if (beginsToFall && plugin.events().blockRemoved(block)) {
                data.set(WAS_PLACED, PersistentDataType.BOOLEAN, true);
            } else if (!beginsToFall && data.has(WAS_PLACED)) {
                plugin.events().blockPlaced(block);
            }
        } else if (event.getEntity() instanceof Enderman && !event.getTo().isAir()) {
            plugin.events().blockPlaced(block);
        }
    }

    /** A crop that has ripened is no longer the seed that was placed. */
    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onGrow(BlockGrowEvent event) {
        clearIfRipe(event.getNewState());
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onFertilize(BlockFertilizeEvent event) {
        event.getBlocks().forEach(this::clearIfRipe);
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onTreeGrow(StructureGrowEvent event) {
        plugin.events().blockRemoved(Places.of(event.getLocation().getBlock()));
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onBurn(BlockBurnEvent event) {
        plugin.events().blockRemoved(Places.of(event.getBlock()));
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onExplode(EntityExplodeEvent event) {
        exploded(event.getExplosionResult(), event.blockList());
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onExplode(BlockExplodeEvent event) {
        exploded(event.getExplosionResult(), event.blockList());
    }

    /** A wind charge lists the blocks that it touches too, and leaves them standing. */
    private void exploded(ExplosionResult result, List<Block> blocks) {
        if (result == ExplosionResult.DESTROY || result == ExplosionResult.DESTROY_WITH_DECAY) {
            blocks.forEach(block -> plugin.events().blockRemoved(Places.of(block)));
        }
    }

    private void clearIfRipe(BlockState grown) {
        if (grown.getBlockData() instanceof Ageable crop && crop.getAge() == crop.getMaximumAge()) {
            plugin.events().blockRemoved(Places.of(grown.getBlock()));
        }
    }

    /** The list also has what the piston breaks. That goes nowhere, and must overwrite no mark. */
    private void moved(List<Block> blocks, BlockFace direction) {
        Map<Boolean, List<BlockPos>> byBreaking =
                blocks.stream()
                        .collect(
                                Collectors.partitioningBy(
                                        block ->
                                                block.getPistonMoveReaction()
                                                        == PistonMoveReaction.BREAK,
                                        Collectors.mapping(Places::of, Collectors.toList())));
        byBreaking.get(true).forEach(plugin.events()::blockRemoved);
        plugin.events()
                .blocksMoved(
                        byBreaking.get(false),
                        direction.getModX(),
                        direction.getModY(),
                        direction.getModZ());
    }
}
