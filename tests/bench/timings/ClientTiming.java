import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.v1.BlockBroken;
import lootworks.v1.Handover;
import lootworks.v1.ReserveOpening;

/** Plays N players through the Java client, and prints what each phase cost as JSON lines. */
public final class ClientTiming implements Game {
    private static final int BLOCKS_EACH = 10;
    private static final int PLAYERS_PER_TICK = 50;

    private final ExecutorService gameThread = Executors.newSingleThreadExecutor();
    private final Map<UUID, byte[]> evidence = new HashMap<>();
    private final Semaphore given = new Semaphore(0);
    private final List<UUID> players = new ArrayList<>();
    private Lootworks lootworks;

    @Override
    public Executor executor() {
        return gameThread;
    }

    @Override
    public void give(UUID player, Handover handover) {
        given.release();
    }

    @Override
    public void storeEvidence(UUID player, byte[] latest) {
        evidence.put(player, latest);
    }

    @Override
    public void saveWanted(UUID player) {
        lootworks.playerSaved(player, evidence.get(player));
    }

    private long gameThreadNanos() throws Exception {
        return gameThread.submit(ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime).get();
    }

    /** Starts the action for each player on the game's thread, and waits for it and its deliveries. */
    private void phase(String name, int deliveries, Function<UUID, CompletableFuture<?>> action)
            throws Exception {
        long cpuBefore = gameThreadNanos();
        long before = System.nanoTime();
        List<CompletableFuture<?>> answers = new ArrayList<>();
        for (int first = 0; first < players.size(); first += PLAYERS_PER_TICK) {
            List<UUID> some = players.subList(first, Math.min(first + PLAYERS_PER_TICK, players.size()));
            gameThread
                    .submit(
                            () -> {
                                some.forEach(player -> answers.add(action.apply(player)));
                                lootworks.endOfTick();
                            })
                    .get();
        }
        CompletableFuture.allOf(answers.toArray(CompletableFuture[]::new)).get(2, TimeUnit.MINUTES);
        if (!given.tryAcquire(deliveries, 2, TimeUnit.MINUTES)) {
            throw new IllegalStateException("Some prizes did not arrive.");
        }
        long took = System.nanoTime() - before;
        long cpu = gameThreadNanos() - cpuBefore;
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        System.out.println(
                "{\"name\": \"" + name + "\", \"ms\": " + took / 1e6 + ", \"cpu_ms\": " + cpu / 1e6
                        + ", \"mib\": " + heap / 1048576.0 + "}");
    }

    private CompletableFuture<?> join(UUID player) {
        lootworks.playerLoaded(player, "Java" + player.toString().substring(28), null);
        return lootworks.fragments().balance(player);
    }

    private CompletableFuture<?> mine(UUID player) {
        for (int i = 0; i < BLOCKS_EACH; i++) {
            lootworks.fragments().blockBroken(player, BlockBroken.newBuilder().setMaterial("STONE").build());
        }
        return lootworks.fragments().balance(player);
    }

    private CompletableFuture<?> openCrate(UUID player) {
        var reserve = ReserveOpening.newBuilder().setCrate("grand").build();
        return lootworks.crates().open(player, reserve);
    }

    private CompletableFuture<?> quit(UUID player) {
        lootworks.playerQuit(player);
        saveWanted(player);
        return lootworks.fragments().balance(player);
    }

    public static void main(String[] arguments) throws Exception {
        ClientTiming game = new ClientTiming();
        int count = Integer.parseInt(arguments[0]);
        for (int i = 0; i < count; i++) {
            // These are the first of the players that the benchmark imports, so they have keys.
            game.players.add(UUID.fromString("00000000-0000-4000-8000-%012d".formatted(i + 100)));
        }
        Options options =
                new Options(System.getenv("LOOTWORKS_BROKERS"), "java", Path.of(arguments[1]))
                        .prefix(System.getenv("LOOTWORKS_PREFIX"))
                        .realm("survival");
        try {
            game.lootworks = Lootworks.open(options, game);
            game.lootworks.connected().get(1, TimeUnit.MINUTES);
            game.phase("all join", 0, game::join);
            game.phase("each breaks 10 blocks", 0, game::mine);
            game.phase("each opens a crate and gets the prize", count, game::openCrate);
            game.phase("all quit", 0, game::quit);
            game.lootworks.close(Duration.ofSeconds(10));
        } finally {
            game.gameThread.shutdown();
        }
    }
}
