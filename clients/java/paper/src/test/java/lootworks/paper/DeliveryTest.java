package lootworks.paper;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.ClaimPlayer;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.Good;
import lootworks.v1.ReleasePlayer;
import org.bukkit.Material;
import org.bukkit.inventory.ItemStack;
import org.bukkit.persistence.PersistentDataType;
import org.junit.jupiter.api.Test;
import org.mockbukkit.mockbukkit.MockBukkit;

class DeliveryTest extends OnPaper {
    @Test
    void aDeliveryIsConfirmedOnlyOnceItsSaveIsReadBack() {
        PaperRig.Saver alice = rig.load().join("Alice");
        cluster.deliver(alice.getUniqueId(), Samples.good(Samples.item("ENDER_PEARL", 40)));
        rig.pass(20);
        assertEquals(
                List.of(16, 16, 8),
                IntStream.range(0, 3)
                        .mapToObj(slot -> alice.getInventory().getItem(slot).getAmount())
                        .toList());
        assertEquals(1, cluster.sent(ConfirmDelivery.class).size());
        assertTrue(Bytes.read(alice, GamePlayer.EVIDENCE).length > 0);

        alice.saveFails = true;
        cluster.deliver(alice.getUniqueId(), Samples.good(Samples.item("BREAD", 1)));
        rig.pass(20);
        assertTrue(alice.getInventory().contains(Material.BREAD));
        assertEquals(
                1,
                cluster.sent(ConfirmDelivery.class).size(),
                "Paper hides a failed save, and the plugin must notice it.");
    }

    @Test
    void whatDoesNotFitWaitsAndATriggerIsAnEvent() {
        PaperRig.Saver alice = rig.load().join("Alice");
        IntStream.range(0, alice.getInventory().getSize())
                .forEach(
                        slot ->
                                alice.getInventory()
                                        .setItem(slot, ItemStack.of(Material.DIRT, 64)));
        cluster.deliver(
                alice.getUniqueId(),
                Samples.good(Samples.item("BREAD", 3)),
                Good.newBuilder().setXpPoints(7).build(),
                Good.newBuilder().setTrigger("fanfare").build());
        rig.pass(20);
        assertTrue(rig.world.getEntitiesByClass(org.bukkit.entity.Item.class).isEmpty());
        alice.getInventory().setItem(4, null);
        rig.pass(20);
        assertEquals(ItemStack.of(Material.BREAD, 3), alice.getInventory().getItem(4));
        assertEquals(1, alice.getLevel());
        assertTrue(
                rig.server
                        .getPluginManager()
                        .getFiredEvents()
                        .anyMatch(
                                event ->
                                        event instanceof RewardTriggerEvent trigger
                                                && trigger.getTrigger().equals("fanfare")));
    }

    @Test
    void aQuitReleasesThePlayer() {
        PaperRig.Saver alice = rig.load().join("Alice");
        assertEquals("Alice", cluster.last(ClaimPlayer.class).body().getName());
        alice.disconnect();
        rig.pass(4);
        assertEquals(1, cluster.sent(ReleasePlayer.class).size());
        assertEquals(Optional.empty(), rig.plugin.visit(alice));
    }

    @Test
    void aBadConfigOrAnUnsafeSyncPluginDisablesOnlyThePlugin() {
        assertFalse(rig.load("language: klingon").plugin.isEnabled());
        rig.server.getPluginManager().clearPlugins();
        MockBukkit.createMockPlugin("MySqlPlayerBridge");
        assertFalse(rig.load().plugin.isEnabled());
    }

    @Test
    void aSaveThatMissedTheCursorIsMadeAgainOnceTheItemIsPutAway() {
        PaperRig.Saver alice = rig.load().join("Alice");
        Supplier<String> stamp =
                () ->
                        alice.getPersistentDataContainer()
                                .get(PaperPlatform.key("save"), PersistentDataType.STRING);
        alice.setItemOnCursor(ItemStack.of(Material.DIAMOND));
        cluster.deliver(alice.getUniqueId(), Samples.good(Samples.item("BREAD", 1)));
        rig.pass(20);
        String first = stamp.get();
        rig.pass(20);
        assertEquals(first, stamp.get());

        alice.setItemOnCursor(null);
        rig.pass(11);
        String second = stamp.get();
        assertNotEquals(first, second);
        rig.pass(20);
        assertEquals(second, stamp.get());
    }
}
