package lootworks.minestom;

import java.util.List;
import java.util.Map;
import net.minestom.server.coordinate.Point;
import net.minestom.server.entity.GameMode;
import net.minestom.server.entity.Player;
import net.minestom.server.event.Event;
import net.minestom.server.event.EventNode;
import net.minestom.server.event.player.PlayerBlockBreakEvent;
import net.minestom.server.event.player.PlayerBlockPlaceEvent;
import net.minestom.server.instance.Instance;
import net.minestom.server.instance.block.Block;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.timer.TaskSchedule;

/** Breaking and placing blocks: protection, drops, and the mine that grows back. */
public final class Mining {
    private static final TaskSchedule REGROWTH = TaskSchedule.seconds(5);

    /** The blocks that drop something other than themselves. */
    private static final Map<Block, Material> DROPS =
            Map.of(
                    Block.STONE, Material.COBBLESTONE,
                    Block.DEEPSLATE, Material.COBBLED_DEEPSLATE,
                    Block.GRASS_BLOCK, Material.DIRT,
                    Block.COAL_ORE, Material.COAL,
                    Block.IRON_ORE, Material.RAW_IRON,
                    Block.GOLD_ORE, Material.RAW_GOLD,
                    Block.DIAMOND_ORE, Material.DIAMOND,
                    Block.EMERALD_ORE, Material.EMERALD);

    private Mining() {}

    static void listen(Phases phases, Instance town) {
        EventNode<Event> guards = phases.guards();
        guards.addListener(
                PlayerBlockBreakEvent.class,
                event ->
                        event.setCancelled(
                                !mayBuild(event.getPlayer(), event.getBlockPosition(), town)));
        guards.addListener(
                PlayerBlockPlaceEvent.class,
                event ->
                        event.setCancelled(
                                !mayBuild(event.getPlayer(), event.getBlockPosition(), town)));
        phases.vanilla().addListener(PlayerBlockBreakEvent.class, Mining::broken);
    }

    private static boolean mayBuild(Player player, Point place, Instance town) {
        return player.getGameMode() == GameMode.CREATIVE
                || (player.getInstance() == town && !Town.isProtected(place));
    }

    /** Returns what a block leaves when it is broken. */
    public static List<ItemStack> drops(Block block) {
        Material material = DROPS.getOrDefault(block.defaultState(), block.registry().material());
        return material == null ? List.of() : List.of(ItemStack.of(material));
    }

    private static void broken(PlayerBlockBreakEvent event) {
        Instance world = event.getInstance();
        Point place = event.getBlockPosition();
        if (event.getPlayer().getGameMode() != GameMode.CREATIVE) {
            drops(event.getBlock())
                    .forEach(stack -> GroundItems.drop(world, place.add(0.5), stack));
        }
        Block ore = Town.ore(place.blockX(), place.blockY(), place.blockZ());
        if (ore != null) {
            world.scheduler().buildTask(() -> regrow(world, place, ore)).delay(REGROWTH).schedule();
        }
    }

    private static void regrow(Instance world, Point place, Block ore) {
        if (world.getBlock(place).isAir()) {
            world.setBlock(place, ore);
        }
    }
}
