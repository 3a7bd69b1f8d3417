package lootworks.minestom;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderStoreTest {
    private static final UUID ALEX = new UUID(0, 1);
    private static final Duration LONG = Duration.ofSeconds(60);
    private static final int SAVE_BYTES = 1 << 20;

    @TempDir Path folder;

    @Test
    void theNextHolderWaitsForTheLastSave() throws Exception {
        FolderStore store = new FolderStore(folder);
        PlayerStore.Hold first = store.hold(ALEX, LONG).orElseThrow();
        assertTrue(first.read().isEmpty());
        CompletableFuture<byte[]> slowSave = new CompletableFuture<>();
        first.write(() -> new byte[] {1});
        first.write(slowSave::join);
        first.release();

        assertTrue(store.hold(ALEX, Duration.ZERO).isEmpty());
        slowSave.complete(new byte[] {2});

        assertArrayEquals(
                new byte[] {2}, store.hold(ALEX, LONG).orElseThrow().read().orElseThrow());
        assertThrows(IllegalStateException.class, () -> first.write(() -> new byte[] {3}));
    }

    @Test
    void aSaveThatFailsIsNotReportedAndKeepsThePlayerHeld() throws Exception {
        FolderStore store = new FolderStore(folder);
        PlayerStore.Hold hold = store.hold(ALEX, LONG).orElseThrow();
        Path inTheWay = Files.createDirectory(folder.resolve(ALEX + ".next"));
        CompletableFuture<byte[]> saved = hold.write(() -> new byte[] {1});
        hold.release();

        assertTrue(store.hold(ALEX, Duration.ofMillis(200)).isEmpty());
        assertFalse(saved.isDone());
        Files.delete(inTheWay);

        assertArrayEquals(new byte[] {1}, saved.get());
    }

    @Test
    void aKilledServerLetsGoAndLeavesAWholeSave() throws Exception {
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process other =
                new ProcessBuilder(
                                java,
                                "-cp",
                                System.getProperty("java.class.path"),
                                Saver.class.getName(),
                                folder.toString())
                        .start();
        FolderStore store = new FolderStore(folder);
        try {
            assertEquals("saved", other.inputReader(UTF_8).readLine());
            assertTrue(store.hold(ALEX, Duration.ofMillis(100)).isEmpty());
        } finally {
            other.destroyForcibly();
        }

        byte[] save = store.hold(ALEX, LONG).orElseThrow().read().orElseThrow();
        assertArrayEquals(filledWith(save[0]), save);
    }

    private static byte[] filledWith(byte value) {
        byte[] save = new byte[SAVE_BYTES];
        Arrays.fill(save, value);
        return save;
    }

    /** Another server, which saves one player over and over. */
    static final class Saver {
        public static void main(String[] arguments) throws Exception {
            PlayerStore.Hold hold =
                    new FolderStore(Path.of(arguments[0])).hold(ALEX, LONG).orElseThrow();
            for (int count = 0; count < 5_000; count++) {
                byte value = (byte) count;
                hold.write(() -> filledWith(value)).get();
                System.out.println("saved");
            }
        }

        private Saver() {}
    }
}
