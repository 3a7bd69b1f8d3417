package lootworks.minestom;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each player in one file, UUID.dat, in a folder that the servers share.
 *
 * <p>A save is written beside the file, synced, and renamed over it, so a crash leaves the old save
 * or the new one. A server holds a player through the system's lock on UUID.lock, which ends with
 * the process however that ends. One thread writes, so saves reach the disk in the order of their
 * capture, also those of different players.
 */
final class FolderStore implements PlayerStore {
    private static final Logger LOG = LoggerFactory.getLogger(FolderStore.class);
    private static final Duration LOCK_POLL = Duration.ofMillis(20);
    private static final Duration WRITE_RETRY = Duration.ofSeconds(1);

    private final Path folder;
    private final ExecutorService writer =
            Executors.newSingleThreadExecutor(Thread.ofPlatform().name("saves").daemon().factory());

    /**
     * Closing any channel to a file ends this process's lock on it, so a held one is not opened.
     */
    private final Set<UUID> heldHere = ConcurrentHashMap.newKeySet();

    FolderStore(Path folder) throws IOException {
        this.folder = Files.createDirectories(folder);
    }

    @Override
    public Optional<Hold> hold(UUID player, Duration patience)
            throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        Optional<Hold> hold = tryHold(player);
        while (hold.isEmpty() && System.nanoTime() - deadline < 0) {
            Thread.sleep(LOCK_POLL);
            hold = tryHold(player);
        }
        return hold;
    }

    private Optional<Hold> tryHold(UUID player) throws IOException {
        if (!heldHere.add(player)) {
            return Optional.empty();
        }
        FileChannel lock = null;
        boolean held = false;
        try {
            lock = FileChannel.open(folder.resolve(player + ".lock"), CREATE, WRITE);
            held = lock.tryLock() != null;
            return held ? Optional.of(new FileHold(player, lock)) : Optional.empty();
        } finally {
            if (!held) {
                unlock(player, lock);
            }
        }
    }

    private void unlock(UUID player, FileChannel lock) {
        try {
            if (lock != null) {
                lock.close();
            }
        } catch (IOException failure) {
            LOG.error("Could not let go of player {}.", player, failure);
        }
        heldHere.remove(player);
    }

    @Override
    public void close(Duration patience) throws InterruptedException {
        writer.shutdown();
        if (!writer.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.error("Some players could not be saved. They keep their previous saves.");
        }
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, READ)) {
            channel.force(true);
        }
    }

    private final class FileHold implements Hold {
        private final UUID player;
        private final FileChannel lock;
        private final Path file;
        private boolean released;

        FileHold(UUID player, FileChannel lock) {
            this.player = player;
            this.lock = lock;
            this.file = folder.resolve(player + ".dat");
        }

        @Override
        public Optional<byte[]> read() throws IOException {
            try {
                return Optional.of(Files.readAllBytes(file));
            } catch (NoSuchFileException newPlayer) {
                return Optional.empty();
            }
        }

        @Override
        public synchronized CompletableFuture<byte[]> write(Supplier<byte[]> save) {
            if (released) {
                throw new IllegalStateException("Player " + player + " is no longer held here.");
            }
            return CompletableFuture.supplyAsync(() -> writeUntilDurable(save.get()), writer);
        }

        /** Giving up would let another server load an older save, so a full disk is waited out. */
        private byte[] writeUntilDurable(byte[] save) {
            Path next = folder.resolve(player + ".next");
            while (true) {
                try {
                    sync(Files.write(next, save));
                    Files.move(next, file, ATOMIC_MOVE);
                    sync(folder);
                    return Files.readAllBytes(file);
                } catch (IOException failure) {
                    LOG.error(
                            "Could not save {}, and will try again: {}", file, failure.toString());
                }
                try {
                    Thread.sleep(WRITE_RETRY);
                } catch (InterruptedException stopped) {
                    throw new IllegalStateException(
                            "Stopped before " + file + " was saved.", stopped);
                }
            }
        }

        @Override
        public synchronized void release() {
            if (!released) {
                released = true;
                writer.execute(() -> unlock(player, lock));
            }
        }
    }
}
