package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.CoinBalance;
import lootworks.v1.EnchantCommand;
import lootworks.v1.GiveCoins;
import lootworks.v1.JournalEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The client with its real threads, before a broker that accepts and never answers. */
class OutageTest {
    @Test
    @Timeout(120)
    void aServerStartsPlaysAndStopsWhileKafkaIsAway(@TempDir Path folder) throws IOException {
        Path journal = folder.resolve("journal");
        try (ServerSocket broker =
                new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            Lootworks client =
                    Lootworks.open(
                            new Options("127.0.0.1:" + broker.getLocalPort(), "s", journal)
                                    .timeout(Duration.ofMillis(100)),
                            new ThreadedGame());
            client.playerLoaded(Rig.ALICE, "Alice");
            CompletableFuture<Reply<CoinBalance>> gift =
                    client.enchanting()
                            .giveCoins(Rig.ALICE, GiveCoins.getDefaultInstance(), "order-1");
            assertEquals("TIMED_OUT", client.crates().list(Rig.ALICE).join().code());
            assertFalse(client.connected().isDone());
            assertTrue(client.status().problem().isPresent());
            assertFalse(client.close(Duration.ZERO));
            assertEquals("STOPPED", gift.join().code());
        }
        JournalEntry kept = Frames.fold(Files.readAllBytes(journal)).getEntries(0);
        assertEquals(
                "order-1", EnchantCommand.parseFrom(kept.getCommand()).getHeader().getRequestId());
        assertEquals(
                List.of(),
                Thread.getAllStackTraces().keySet().stream()
                        .map(Thread::getName)
                        .filter(name -> name.contains("lootworks"))
                        .toList());
    }
}
