package lootworks.example;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Players' data in a folder that servers share, as an inventory-sync plugin's database is. */
final class Saves {
    /** The round trip to such a database. */
    private static final long LATENCY_MS = 20;

    private final Path folder;

    /** One thread, so that a save never overtakes an earlier one. */
    private final ExecutorService disk = Executors.newSingleThreadExecutor();

    Saves(Path folder) {
        this.folder = folder;
    }

    /** Returns the player as last saved. */
    Player read(String name) throws IOException {
        Player player = new Player(name);
        if (Files.exists(fileOf(player))) {
            player.restore(Files.readAllLines(fileOf(player)));
        }
        return player;
    }

    void load(String name, Consumer<Player> whenLoaded) {
        inBackground(() -> whenLoaded.accept(read(name)));
    }

    /** Captures the data at once, writes it in the background, and reads its evidence back. */
    void save(Player player, Consumer<byte[]> whenDurable) {
        List<String> lines = player.capture();
        inBackground(
                () -> {
                    Path draft = folder.resolve(player.id + ".new");
                    Files.write(draft, lines);
                    sync(draft);
                    Thread.sleep(LATENCY_MS / 2);
                    Files.move(draft, fileOf(player), StandardCopyOption.ATOMIC_MOVE);
                    sync(folder);
                    Thread.sleep(LATENCY_MS / 2);
                    whenDurable.accept(read(player.name).evidence);
                });
    }

    boolean close(Duration patience) throws InterruptedException {
        disk.shutdown();
        return disk.awaitTermination(patience.toMillis(), TimeUnit.MILLISECONDS);
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }

    private void inBackground(Work work) {
        disk.execute(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException e) {
                        System.err.println("Cannot load or save a player: " + e);
                    }
                });
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    private Path fileOf(Player player) {
        return folder.resolve(player.id + ".player");
    }
}
