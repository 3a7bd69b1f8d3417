package lootworks.minestom;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A server with the save protocol switched off: it says at once that a player is saved, and writes
 * only when the player leaves. The bots must catch it, or their run proves nothing.
 */
public final class SabotagedServer {
    private SabotagedServer() {}

    public static void main(String[] arguments) {
        Main.run(
                arguments,
                settings ->
                        new Server(settings, new LyingStore(new FolderStore(settings.players()))));
    }

    private record LyingStore(PlayerStore real) implements PlayerStore {
        @Override
        public Optional<Hold> hold(UUID player, Duration patience)
                throws IOException, InterruptedException {
            return real.hold(player, patience).map(LyingHold::new);
        }

        @Override
        public void close(Duration patience) throws InterruptedException {
            real.close(patience);
        }
    }

    private static final class LyingHold implements PlayerStore.Hold {
        private final PlayerStore.Hold real;
        private Supplier<byte[]> latest;

        LyingHold(PlayerStore.Hold real) {
            this.real = real;
        }

        @Override
        public Optional<byte[]> read() throws IOException {
            return real.read();
        }

        @Override
        public CompletableFuture<byte[]> write(Supplier<byte[]> save) {
            latest = save;
            return CompletableFuture.completedFuture(save.get());
        }

        @Override
        public void release() {
            if (latest != null) {
                real.write(latest);
            }
            real.release();
        }
    }
}
