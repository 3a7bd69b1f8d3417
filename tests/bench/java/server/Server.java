import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import lootworks.client.Game;
import lootworks.client.Lootworks;
import lootworks.client.Options;
import lootworks.client.Reply;
import lootworks.v1.Handover;

/** A game server on the Java client with its default options. Its saves take no time. */
public final class Server implements Game {
    private final Executor mainThread = Executors.newSingleThreadExecutor();
    private final Map<UUID, byte[]> evidence = new ConcurrentHashMap<>();
    private final Map<UUID, CompletableFuture<Void>> awaited = new ConcurrentHashMap<>();
    Lootworks lootworks;
    List<UUID> players;

    private Server() {}

    public static void main(String[] arguments) {
        Server server = new Server();
        Console.serve(job -> switch (job.name()) {
            case "join" -> server.join(job);
            case "query" -> Queries.run(server, job.number("rate"), job.number("seconds"));
            case "mine" -> Miners.run(server, job.number("seconds"));
            case "open" -> Openers.run(server, job.number("each"));
            default -> throw new IllegalArgumentException("There is no job " + job.name());
        });
    }

    private Map<String, Number> join(Console.Job job) throws IOException {
        Options options = new Options(job.text("brokers"), "survival-1", Path.of(job.text("journal")));
        lootworks = Lootworks.open(options.prefix(job.text("prefix")), this);
        lootworks.connected().join();
        players = IntStream.range(0, job.number("players"))
                .mapToObj(n -> UUID.nameUUIDFromBytes(("player-" + n).getBytes(StandardCharsets.UTF_8)))
                .toList();
        for (UUID player : players) {
            mainThread.execute(() -> lootworks.playerLoaded(player, null, null));
        }
        return awaitSettled();
    }

    /** Waits until the client has nothing left to send, or to hear an answer to. */
    Map<String, Number> awaitSettled() {
        Executor later = CompletableFuture.delayedExecutor(100, TimeUnit.MILLISECONDS, mainThread);
        boolean busy = true;
        while (busy) {
            busy = CompletableFuture.supplyAsync(() -> lootworks.status().waiting() > 0, later).join();
        }
        return Map.of();
    }

    /** Completes when the player is next given something. */
    CompletableFuture<Void> nextDelivery(UUID player) {
        return awaited.computeIfAbsent(player, unused -> new CompletableFuture<>());
    }

    /** Ends the program unless the command was applied. */
    static <T> T bodyOf(Reply<T> reply) {
        if (!reply.applied()) {
            Console.die(new IllegalStateException("A command was not applied: " + reply));
        }
        return reply.body();
    }

    @Override
    public Executor executor() {
        return mainThread;
    }

    @Override
    public void give(UUID player, Handover handover) {
        CompletableFuture<Void> delivery = awaited.remove(player);
        if (delivery == null) {
            Console.die(new IllegalStateException("Nobody expected " + handover));
        }
        mainThread.execute(() -> delivery.complete(null));
    }

    @Override
    public void storeEvidence(UUID player, byte[] latest) {
        evidence.put(player, latest);
    }

    @Override
    public void saveWanted(UUID player) {
        lootworks.playerSaved(player, evidence.get(player));
    }
}
