package lootworks.paper.skills;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import lootworks.paper.LootworksPaper;
import lootworks.paper.PaperItem;
import lootworks.paper.Places;
import lootworks.paper.world.PaperCreature;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.skills.Farming;
import lootworks.plugin.skills.Fishing;
import lootworks.plugin.skills.SkillSystem;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.block.Block;
import org.bukkit.block.BlockState;
import org.bukkit.block.data.Ageable;
import org.bukkit.block.data.BlockData;
import org.bukkit.entity.FishHook;
import org.bukkit.entity.Item;
import org.bukkit.entity.Player;
import org.bukkit.event.Event;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockFertilizeEvent;
import org.bukkit.event.block.BlockGrowEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.player.PlayerFishEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.loot.LootContext;
import org.bukkit.loot.LootTables;

/** Tells the skills of mining, farming and fishing. */
record GatherListener(LootworksPaper plugin, SkillSystem skills) implements Listener {
    /**
     * Plugins fire subclasses of this event to ask whether a block may be broken. Those break none.
     */
    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onBreak(BlockBreakEvent event) {
        Block block = event.getBlock();
        plugin.visit(event.getPlayer())
                .filter(unused -> event.getClass() == BlockBreakEvent.class)
                .ifPresent(
                        player -> {
                            Supplier<List<GameItem>> drops =
                                    () ->
                                            event.isDropItems()
                                                    ? PaperSkills.items(
                                                            block
                                                                    .getDrops(
                                                                            event.getPlayer()
                                                                                    .getInventory()
                                                                                    .getItemInMainHand(),
                                                                            event.getPlayer())
                                                                    .stream())
                                                    : List.of();
                            crop(block, block.getBlockData())
                                    .ifPresent(
                                            crop ->
                                                    skills.farming()
                                                            .harvested(player, crop, drops));
                            skills.mining()
                                    .broke(player, Places.of(block), block.getType().name(), drops);
                        });
    }

    private static Optional<Farming.Crop> crop(Block block, BlockData data) {
        return data instanceof Ageable plant
                ? Optional.of(
                        new Farming.Crop(
                                Places.of(block),
                                data.getMaterial().name(),
                                plant.getAge(),
                                plant.getMaximumAge()))
                : Optional.empty();
    }

    private static void setAge(BlockState state, int age) {
        Ageable plant = (Ageable) state.getBlockData();
        plant.setAge(age);
        state.setBlockData(plant);
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onPlant(BlockPlaceEvent event) {
        crop(event.getBlock(), event.getBlock().getBlockData())
                .ifPresent(
                        crop ->
                                plugin.visit(event.getPlayer())
                                        .ifPresent(
                                                player -> skills.farming().planted(player, crop)));
    }

    /** Bone meal fires this event too, but natural growth is always by one stage. */
    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onGrow(BlockGrowEvent event) {
        if (event.getBlock().getBlockData() instanceof Ageable before) {
            crop(event.getBlock(), event.getNewState().getBlockData())
                    .filter(crop -> crop.age() == before.getAge() + 1)
                    .ifPresent(crop -> setAge(event.getNewState(), skills.farming().grew(crop)));
        }
    }

    @EventHandler(priority = EventPriority.HIGHEST)
    public void onBoneMeal(PlayerInteractEvent event) {
        boolean allowed =
                event.useInteractedBlock() != Event.Result.DENY
                        && event.useItemInHand() != Event.Result.DENY;
        if (!allowed
                || event.getAction() != Action.RIGHT_CLICK_BLOCK
                || event.getMaterial() != Material.BONE_MEAL) {
            return;
        }
        Block block = event.getClickedBlock();
        ItemStack held = event.getPlayer().getInventory().getItem(event.getHand());
        plugin.visit(event.getPlayer())
                .flatMap(
                        player ->
                                crop(block, block.getBlockData())
                                        .flatMap(
                                                crop ->
                                                        skills.farming()
                                                                .fertilize(
                                                                        player,
                                                                        crop,
                                                                        held.getAmount())))
                .ifPresent(
                        result -> {
                            event.setCancelled(true);
                            BlockState grown = block.getState();
                            setAge(grown, result.age());
                            // Protection plugins expect the same event as for the game's own bone
                            // meal.
                            if (new BlockFertilizeEvent(
                                            block,
                                            event.getPlayer(),
                                            new ArrayList<>(List.of(grown)))
                                    .callEvent()) {
                                grown.update(true);
                                event.getPlayer()
                                        .getInventory()
                                        .setItem(
                                                event.getHand(),
                                                held.clone().subtract(result.boneMealUsed()));
                            }
                        });
    }

    /**
     * This comes after all who could cancel it, because a catch that is cancelled must not be
     * copied.
     */
    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onFish(PlayerFishEvent event) {
        FishHook hook = event.getHook();
        plugin.visit(event.getPlayer())
                .ifPresent(
                        player -> {
                            if (event.getState() == PlayerFishEvent.State.FISHING) {
                                hook.setWaitTime(
                                        skills.fishing().waitTicks(player, hook.getMinWaitTime()),
                                        skills.fishing().waitTicks(player, hook.getMaxWaitTime()));
                            } else if (event.getCaught() instanceof Item caught) {
                                Location at = hook.getLocation();
                                boolean fromLoot =
                                        event.getState() == PlayerFishEvent.State.CAUGHT_FISH;
                                PaperItem.of(caught.getItemStack())
                                        .map(
                                                item ->
                                                        skills.fishing()
                                                                .caught(
                                                                        player,
                                                                        new Fishing.Catch(
                                                                                item,
                                                                                fromLoot,
                                                                                PaperCreature
                                                                                        .nameOf(
                                                                                                at.getBlock()
                                                                                                        .getBiome())),
                                                                        () ->
                                                                                treasure(
                                                                                        at,
                                                                                        event
                                                                                                .getPlayer())))
                                        .ifPresent(
                                                item ->
                                                        caught.setItemStack(
                                                                PaperItem.stackOf(item)));
                            }
                        });
    }

    private static Optional<GameItem> treasure(Location at, Player angler) {
        // The fishing tables need a tool, which Paper takes from the context's killer.
        LootContext context = new LootContext.Builder(at).killer(angler).build();
        return PaperSkills.items(
                        LootTables.FISHING_TREASURE
                                .getLootTable()
                                .populateLoot(ThreadLocalRandom.current(), context)
                                .stream())
                .stream()
                .findFirst();
    }
}
