package lootworks.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.papermc.paper.event.entity.EntityEquipmentChangedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import lootworks.plugin.fake.Samples;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.BlockBroken;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.ChallengeStatus;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;
import lootworks.v1.FragmentSource;
import lootworks.v1.FragmentSources;
import lootworks.v1.GetChallenge;
import lootworks.v1.GetFragmentSources;
import lootworks.v1.MobKilled;
import lootworks.v1.QuoteEnchant;
import org.bukkit.ExplosionResult;
import org.bukkit.GameMode;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.block.Block;
import org.bukkit.block.BlockFace;
import org.bukkit.block.PistonMoveReaction;
import org.bukkit.damage.DamageSource;
import org.bukkit.damage.DamageType;
import org.bukkit.entity.Entity;
import org.bukkit.entity.FallingBlock;
import org.bukkit.entity.Pig;
import org.bukkit.entity.Player;
import org.bukkit.entity.Zombie;
import org.bukkit.event.Event;
import org.bukkit.event.block.Action;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.block.BlockPistonExtendEvent;
import org.bukkit.event.block.BlockPistonRetractEvent;
import org.bukkit.event.block.BlockPlaceEvent;
import org.bukkit.event.entity.EntityChangeBlockEvent;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityExplodeEvent;
import org.bukkit.event.entity.EntityPickupItemEvent;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.ItemStack;
import org.bukkit.metadata.FixedMetadataValue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.mockbukkit.mockbukkit.block.BlockMock;

/** Cheats that a player could try in the world, as the events that Paper fires for them. */
@SuppressWarnings({"deprecation", "removal"})
class WorldTest extends OnPaper {
    private PaperRig.Saver alice;

    @BeforeEach
    void join() {
        Samples.stockWorkshop(cluster);
        cluster.always(
                GetFragmentSources.class,
                query ->
                        FragmentSources.newBuilder()
                                .addBlocks(FragmentSource.newBuilder().setName("SAND"))
                                .addEntities(FragmentSource.newBuilder().setName("PIG"))
                                .setStackMetadata("stacked")
                                .build());
        alice =
                rig.load("challenges: {arenas: [world 100 5 100], opponent: zombie, health: 50}")
                        .join("Alice");
    }

    private Block sand(int x, int y) {
        Block block = rig.world.getBlockAt(x, y, 0);
        block.setType(Material.SAND);
        return block;
    }

    private Block placed(int x, int y) {
        Block block = sand(x, y);
        new BlockPlaceEvent(
                        block,
                        block.getState(),
                        block,
                        ItemStack.of(Material.SAND),
                        alice,
                        true,
                        EquipmentSlot.HAND)
                .callEvent();
        return block;
    }

    private static Block pushed(Block block, PistonMoveReaction reaction) {
        return new BlockMock(block.getType(), block.getLocation()) {
            @Override
            public PistonMoveReaction getPistonMoveReaction() {
                return reaction;
            }
        };
    }

    private int report(BlockBreakEvent event) {
        event.callEvent();
        rig.pass(3);
        cluster.endBlockWindow();
        return cluster.sent(BlockBroken.class).size();
    }

    private int mine(Block block) {
        return report(new BlockBreakEvent(block, alice));
    }

    @Test
    void aBreakThatIsCancelledOrOnlyAskedAboutPaysNothingAndKeepsTheMark() {
        Block block = placed(0, 10);
        BlockBreakEvent cancelled = new BlockBreakEvent(block, alice);
        cancelled.setCancelled(true);
        assertEquals(0, report(cancelled));
        assertEquals(0, report(new BlockBreakEvent(block, alice) {}));
        assertEquals(0, mine(block));
        assertEquals(1, mine(sand(1, 10)));
        alice.setGameMode(GameMode.CREATIVE);
        assertEquals(1, mine(sand(2, 10)));
    }

    @Test
    void aPlacedBlockStaysPlacedWhenPushedPulledDroppedOrBlownAt() {
        Block piston = rig.world.getBlockAt(14, 10, 0);
        Block behindWhatBreaks = placed(17, 10);
        new BlockPistonExtendEvent(
                        piston,
                        List.of(
                                pushed(placed(15, 10), PistonMoveReaction.MOVE),
                                pushed(sand(16, 10), PistonMoveReaction.BREAK)),
                        BlockFace.EAST)
                .callEvent();
        new BlockPistonRetractEvent(
                        piston,
                        List.of(pushed(sand(16, 10), PistonMoveReaction.MOVE)),
                        BlockFace.UP)
                .callEvent();
        FallingBlock falling = rig.world.spawn(sand(16, 11).getLocation(), FallingBlock.class);
        new EntityChangeBlockEvent(falling, sand(16, 11), Material.AIR.createBlockData())
                .callEvent();
        new EntityChangeBlockEvent(
                        falling, rig.world.getBlockAt(16, 6, 0), Material.SAND.createBlockData())
                .callEvent();
        new EntityExplodeEvent(
                        alice,
                        alice.getLocation(),
                        new ArrayList<>(List.of(sand(16, 6))),
                        0,
                        ExplosionResult.TRIGGER_BLOCK)
                .callEvent();
        assertEquals(0, mine(sand(16, 6)) + mine(behindWhatBreaks));
        assertEquals(1, mine(sand(16, 11)));
    }

    @Test
    void aStackThatLivesOnPaysForOne() {
        Pig dead = stackOf(50);
        dead.setKiller(alice);
        dead.setHealth(0);
        stackOf(49);
        rig.pass(6);
        assertEquals(
                List.of(1),
                cluster.bodies(MobKilled.class).stream().map(MobKilled::getStack).toList());
    }

    private Pig stackOf(int size) {
        Pig pig = rig.world.spawn(new Location(rig.world, 5, 5, 5), Pig.class);
        pig.setMetadata("stacked", new FixedMetadataValue(rig.plugin, size));
        return pig;
    }

    @Test
    void anothersSoulboundItemCannotBePickedUpTakenUsedOrWorn() {
        ItemStack helmet =
                build(Samples.item("IRON_HELMET", 1).setOwner(alice.getUniqueId().toString()));
        PaperRig.Saver bob = rig.join("Bob");
        var drop = rig.world.dropItem(alice.getLocation(), helmet);
        assertTrue(new EntityPickupItemEvent(alice, drop, 0).callEvent());
        assertFalse(new EntityPickupItemEvent(bob, drop, 0).callEvent());

        Inventory chest = rig.server.createInventory(null, 9);
        chest.setItem(0, helmet);
        bob.openInventory(chest);
        assertTrue(bob.click(0, ClickType.LEFT).isCancelled());

        PlayerInteractEvent use =
                new PlayerInteractEvent(bob, Action.RIGHT_CLICK_AIR, helmet, null, BlockFace.SELF);
        use.callEvent();
        assertEquals(Event.Result.DENY, use.useItemInHand());

        bob.getInventory().setHelmet(helmet);
        new EntityEquipmentChangedEvent(
                        bob,
                        Map.of(
                                EquipmentSlot.HEAD,
                                new EntityEquipmentChangedEvent.EquipmentChange() {
                                    @Override
                                    public ItemStack oldItem() {
                                        return ItemStack.empty();
                                    }

                                    @Override
                                    public ItemStack newItem() {
                                        return helmet;
                                    }
                                }))
                .callEvent();
        rig.pass(2);
        assertTrue(PaperItem.of(bob.getInventory().getHelmet()).isEmpty());
        assertEquals(helmet, bob.getInventory().getItem(0));
    }

    @Test
    void aChallengeIsPrivateAndIsWonByKillingItsOpponent() {
        cluster.always(GetChallenge.class, query -> ChallengeStatus.getDefaultInstance());
        cluster.always(QuoteEnchant.class, query -> EnchantQuote.getDefaultInstance());
        cluster.always(
                AttemptEnchant.class,
                command ->
                        EnchantReport.newBuilder()
                                .setOutcome(EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE)
                                .setChallengeId("c1")
                                .setRenewEveryMs(60_000)
                                .build());
        PaperRig.Saver bob = rig.join("Bob");
        bob.type("em enchant");
        for (int rawSlot : List.of(27, 28)) {
            bob.getInventory()
                    .setItem(
                            bob.getOpenInventory().convertSlot(rawSlot),
                            ItemStack.of(
                                    rawSlot == 27 ? Material.IRON_SWORD : Material.ENCHANTED_BOOK));
            bob.click(rawSlot, ClickType.LEFT);
        }
        bob.click(16, ClickType.LEFT);
        rig.pass(10);
        Zombie opponent = rig.world.getEntitiesByClass(Zombie.class).iterator().next();
        assertEquals(50, opponent.getHealth());
        assertTrue(bob.getLocation().distance(opponent.getLocation()) < 12);
        assertFalse(hit(alice, opponent));
        assertTrue(hit(bob, opponent));
        opponent.setKiller(bob);
        opponent.setHealth(0);
        rig.pass(6);
        assertEquals(
                ChallengeEnding.CHALLENGE_ENDING_WON,
                cluster.last(EndChallenge.class).body().getEnding());
    }

    private static boolean hit(Player attacker, Entity victim) {
        DamageSource source =
                DamageSource.builder(DamageType.PLAYER_ATTACK)
                        .withCausingEntity(attacker)
                        .withDirectEntity(attacker)
                        .build();
        return new EntityDamageByEntityEvent(
                        attacker, victim, EntityDamageEvent.DamageCause.ENTITY_ATTACK, source, 1)
                .callEvent();
    }
}
