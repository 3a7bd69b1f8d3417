package lootworks.minestom;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.UUID;
import net.minestom.server.MinecraftServer;
import net.minestom.server.entity.Player;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.network.player.GameProfile;
import org.junit.jupiter.api.Test;

class OverflowTest {
    /** A delivery can run between a player's leaving the world and the last save. */
    @Test
    void whatDoesNotFitIsSavedEvenForAPlayerWhoIsInNoWorld() throws Exception {
        MinecraftServer.init();
        Overflow overflow = new Overflow(Town.create());
        Player gone = new Player(new Miner(0), new GameProfile(new UUID(0, 1), "Alex"));

        overflow.give(gone, ItemStack.of(Material.DIAMOND, 36 * 64 + 5));

        SavedPlayer saved =
                SavedPlayer.decode(SavedPlayer.capture(gone, overflow.of(gone)).encode());
        assertEquals(36 * 64, saved.slots().stream().mapToInt(ItemStack::amount).sum());
        assertEquals(List.of(ItemStack.of(Material.DIAMOND, 5)), saved.loose());
    }
}
