package lootworks.paper.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import net.kyori.adventure.text.Component;
import org.bukkit.Material;
import org.bukkit.block.Block;
import org.bukkit.block.BlockFace;
import org.bukkit.block.BlockState;
import org.bukkit.block.data.Ageable;
import org.bukkit.block.data.BlockData;
import org.bukkit.enchantments.Enchantment;
import org.bukkit.entity.FishHook;
import org.bukkit.event.EventHandler;
import org.bukkit.event.Listener;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockFertilizeEvent;
import org.bukkit.event.block.BlockGrowEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.player.PlayerFishEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffectType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.mockbukkit.mockbukkit.block.BlockMock;
import org.mockbukkit.mockbukkit.entity.FishHookMock;
import org.mockbukkit.mockbukkit.entity.ItemMock;

@SuppressWarnings({"deprecation", "removal"})
class GatherListenerTest extends WithSkills {
    /** Protects the blocks at x = 3, as a protection plugin would. */
    public static final class Claim implements Listener {
        @EventHandler
        public void onBreak(BlockBreakEvent event) {
            event.setCancelled(event.getBlock().getX() == 3);
        }

        @EventHandler
        public void onFertilize(BlockFertilizeEvent event) {
            event.setCancelled(event.getBlock().getX() == 3);
        }
    }

    private Block block(int x, Material material, Material drop) {
        BlockMock block = arena.getBlockAt(x, 10, 0);
        block.setType(material);
        block.setDrops(List.of(ItemStack.of(drop)));
        return block;
    }

    private Block place(Block block) {
        fire(
                new BlockPlaceEvent(
                        block,
                        block.getState(),
                        block,
                        ItemStack.of(Material.STONE),
                        ana,
                        true,
                        EquipmentSlot.HAND));
        return block;
    }

    private static int age(BlockData data) {
        return ((Ageable) data).getAge();
    }

    private static BlockState aged(Block crop, int age) {
        BlockState state = crop.getState();
        Ageable data = (Ageable) crop.getBlockData().clone();
        data.setAge(age);
        state.setBlockData(data);
        return state;
    }

    @Test
    void luckyFindSeesThatOreWasPlacedBeforeTheMarkIsCleared() {
        learn("LuckyFind", 1);
        ana.breakBlock(place(block(0, Material.DIAMOND_ORE, Material.DIAMOND)));
        fire(new BlockBreakEvent(block(1, Material.COAL_ORE, Material.COAL), ana) {});
        ana.breakBlock(block(2, Material.IRON_ORE, Material.RAW_IRON));
        assertEquals(List.of("LuckyFind [RAW_IRON]"), rolls());
    }

    @Test
    void aVeinStopsAtAClaim() {
        learn("VeinMiner", 1);
        rig.plugin.listen(new Claim());
        List<Block> vein =
                IntStream.range(0, 5)
                        .mapToObj(x -> block(x, Material.IRON_ORE, Material.RAW_IRON))
                        .toList();
        ana.setSneaking(true);
        ana.breakBlock(vein.getFirst());
        assertEquals(
                List.of(true, true, true, false, false),
                vein.stream().map(ore -> ore.getType().isAir()).toList());
    }

    @Test
    void aMinerHasHaste() {
        learn("EfficientMining", 2);
        rig.pass(12);
        assertEquals(1, ana.getPotionEffect(PotionEffectType.HASTE).getAmplifier());
    }

    @Test
    void cropsGrowFasterByThemselvesAndTheirHarvestIsRolled() {
        learn("GreenThumb", 2);
        learn("BountifulHarvest", 1);
        Block wheat = place(block(0, Material.WHEAT, Material.WHEAT));
        assertEquals(
                3,
                age(fire(new BlockGrowEvent(wheat, aged(wheat, 1))).getNewState().getBlockData()));
        assertEquals(
                4,
                age(fire(new BlockGrowEvent(wheat, aged(wheat, 4))).getNewState().getBlockData()));
        wheat.setBlockData(aged(wheat, 7).getBlockData());
        ana.breakBlock(wheat);
        assertEquals(List.of("BountifulHarvest [WHEAT]"), rolls());
    }

    @ParameterizedTest
    @CsvSource({"0, 4, 1", "3, 0, 2"})
    void fertilizerUsesOneBoneMealAndRespectsClaims(int x, int age, int left) {
        learn("Fertilizer", 4);
        rig.plugin.listen(new Claim());
        Block wheat = block(x, Material.WHEAT, Material.WHEAT);
        ItemStack meal = ItemStack.of(Material.BONE_MEAL, 2);
        ana.getInventory().setItemInMainHand(meal);
        fire(
                new PlayerInteractEvent(
                        ana,
                        Action.RIGHT_CLICK_BLOCK,
                        meal,
                        wheat,
                        BlockFace.UP,
                        EquipmentSlot.HAND));
        assertEquals(
                List.of(age, left),
                List.of(
                        age(wheat.getBlockData()),
                        ana.getInventory().getItemInMainHand().getAmount()));
    }

    private FishHook fish(PlayerFishEvent.State state, ItemStack stack) {
        FishHookMock hook = new FishHookMock(rig.server, UUID.randomUUID());
        hook.setLocation(at(1, 1));
        fire(
                new PlayerFishEvent(
                        ana, new ItemMock(rig.server, UUID.randomUUID(), stack), hook, state));
        return hook;
    }

    @Test
    void quickCatchShortensBothEndsOfTheWait() {
        learn("QuickCatch", 10);
        FishHook hook = fish(PlayerFishEvent.State.FISHING, ItemStack.of(Material.COD));
        assertEquals(List.of(50, 300), List.of(hook.getMinWaitTime(), hook.getMaxWaitTime()));
    }

    @Test
    void luckyCatchCopiesLootAndNeitherAHookedNorANamedItem() {
        learn("LuckyCatch", 1);
        ItemStack named = ItemStack.of(Material.SALMON);
        named.editMeta(meta -> meta.displayName(Component.text("Old Gus")));
        ItemStack bow = ItemStack.of(Material.BOW);
        bow.addEnchantment(Enchantment.POWER, 2);
        fish(PlayerFishEvent.State.CAUGHT_ENTITY, ItemStack.of(Material.COD, 64));
        fish(PlayerFishEvent.State.CAUGHT_FISH, named);
        fish(PlayerFishEvent.State.CAUGHT_FISH, bow);
        assertEquals(List.of("LuckyCatch [BOW]"), rolls());
    }
}
