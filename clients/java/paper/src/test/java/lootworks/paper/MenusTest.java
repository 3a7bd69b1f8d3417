package lootworks.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.papermc.paper.event.player.PrePlayerAttackEntityEvent;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lootworks.plugin.fake.Samples;
import lootworks.v1.CrateCards;
import lootworks.v1.CrateOffset;
import lootworks.v1.CratePrize;
import lootworks.v1.GiveKeys;
import lootworks.v1.OpeningReserved;
import lootworks.v1.OpeningRevealed;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RevealOpening;
import lootworks.v1.ScrapItems;
import org.bukkit.Material;
import org.bukkit.block.Block;
import org.bukkit.block.BlockFace;
import org.bukkit.entity.Interaction;
import org.bukkit.entity.TextDisplay;
import org.bukkit.event.block.Action;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.inventory.InventoryDragEvent;
import org.bukkit.event.player.PlayerInteractAtEntityEvent;
import org.bukkit.event.player.PlayerInteractEvent;
import org.bukkit.inventory.EquipmentSlot;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.ItemStack;
import org.bukkit.util.Vector;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MenusTest extends OnPaper {
    private PaperRig.Saver alice;

    @BeforeEach
    void join() {
        Samples.stockWorkshop(cluster);
        alice = rig.load().join("Alice");
    }

    private Inventory top() {
        return alice.getOpenInventory().getTopInventory();
    }

    @Test
    void noClickOrDragMovesAnItem() {
        alice.type("em scrap");
        for (ClickType type : ClickType.values()) {
            assertTrue(alice.click(0, type).isCancelled(), type.name());
            assertTrue(alice.click(40, type).isCancelled(), type.name());
        }
        ItemStack dirt = ItemStack.of(Material.DIRT);
        assertFalse(
                new InventoryDragEvent(alice.getOpenInventory(), null, dirt, false, Map.of(3, dirt))
                        .callEvent());
    }

    @Test
    void oneMenuLeadsToAnotherWhereAnItemIsStaked() {
        alice.type("em");
        alice.click(12, ClickType.LEFT);
        assertEquals(36, top().getSize());
        int rawSlot = 36;
        int slot = alice.getOpenInventory().convertSlot(rawSlot);
        alice.getInventory().setItem(slot, build(Samples.item("IRON_SWORD", 1).setElite(true)));
        alice.click(rawSlot, ClickType.SHIFT_LEFT);
        assertEquals(Material.IRON_SWORD, top().getItem(0).getType());
        assertNotNull(alice.getInventory().getItem(slot));
        alice.click(31, ClickType.LEFT);
        assertNull(alice.getInventory().getItem(slot));
        assertFalse(cluster.last(ScrapItems.class).stake().getItems(0).getBlob().isEmpty());
    }

    @Test
    void aMenuThatWasClosedOpensAgain() {
        alice.type("em scrap");
        alice.closeInventory();
        alice.type("em scrap");
        assertTrue(top().getHolder() instanceof Window.Chest);
    }

    @Test
    void commandsFollowPermissionsAndComplete() {
        assertEquals(
                List.of("keys", "menu", "open", "preview", "stock"),
                rig.server.getCommandMap().tabComplete(alice, "tw crate "));
        assertFalse(rig.server.getCommandMap().getCommand("lootworks").testPermissionSilent(alice));
        alice.addAttachment(rig.plugin, "typewriter.crate.open", false);
        alice.type("tw crate open vote");
        assertEquals(List.of(), cluster.sent(ReserveOpening.class));
        rig.server.dispatchCommand(rig.server.getConsoleSender(), "tw crate give vote 2 Alice");
        rig.pass(4);
        assertEquals(
                alice.getUniqueId().toString(), cluster.last(GiveKeys.class).header().getSubject());
    }

    @Test
    void aBoundBlockDealsCardsThatOnlyTheirPlayerTurns() {
        PaperRig.Saver bob = rig.join("Bob");
        Block chest = rig.world.getBlockAt(1, 5, 1);
        alice.setOp(true);
        alice.type("lootworks bind crate open relic");
        cluster.always(
                ReserveOpening.class,
                command ->
                        OpeningReserved.newBuilder()
                                .setOpeningId("o1")
                                .setExpiresAtMs(Long.MAX_VALUE)
                                .setCards(
                                        CrateCards.newBuilder()
                                                .setBack(Samples.item("PAPER", 1))
                                                .addCards(CrateOffset.newBuilder().setZ(2)))
                                .build());
        cluster.always(
                RevealOpening.class,
                command ->
                        OpeningRevealed.newBuilder()
                                .addPrizes(CratePrize.newBuilder().setId("bread"))
                                .build());
        for (int click = 0; click < 2; click++) {
            assertFalse(
                    new PlayerInteractEvent(
                                    alice,
                                    Action.RIGHT_CLICK_BLOCK,
                                    null,
                                    chest,
                                    BlockFace.UP,
                                    EquipmentSlot.HAND)
                            .callEvent());
        }
        rig.pass(8);
        Interaction card = rig.world.getEntitiesByClass(Interaction.class).iterator().next();
        assertFalse(card.isPersistent());
        new PrePlayerAttackEntityEvent(bob, card, true).callEvent();
        rig.pass(4);
        assertEquals(List.of(), cluster.sent(RevealOpening.class));
        new PlayerInteractAtEntityEvent(alice, card, new Vector()).callEvent();
        rig.pass(8);
        assertEquals(1, cluster.last(RevealOpening.class).body().getCard());
        assertEquals(1, rig.world.getEntitiesByClass(TextDisplay.class).size());
        rig.pass(70);
        assertEquals(Set.of(alice, bob), Set.copyOf(rig.world.getEntities()));
    }
}
