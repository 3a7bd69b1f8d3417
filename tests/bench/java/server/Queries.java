import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import lootworks.client.Fragments;
import lootworks.v1.GiveFragments;

/** Times reads of a balance and grants to it, mixed at random, from the call to the reply. */
final class Queries {
    private static final GiveFragments GRANT =
            GiveFragments.newBuilder().setThousandths(1_000).setReason("bench").build();

    private Queries() {}

    static Map<String, Number> run(Server server, int rate, int seconds) {
        Fragments fragments = server.lootworks.fragments();
        Random random = new Random(1);
        List<CompletableFuture<Long>> reads = new ArrayList<>();
        List<CompletableFuture<Long>> writes = new ArrayList<>();
        long began = System.nanoTime();
        for (long n = 0; n < (long) rate * seconds; n++) {
            LockSupport.parkNanos(began + n * 1_000_000_000 / rate - System.nanoTime());
            UUID player = server.players.get(random.nextInt(server.players.size()));
            boolean read = random.nextBoolean();
            long calledAt = System.nanoTime();
            var reply = read ? fragments.balance(player) : fragments.give(player, GRANT, null);
            (read ? reads : writes).add(reply.thenApply(Server::bodyOf).thenApply(body -> System.nanoTime() - calledAt));
        }
        return Map.of("read_p50_ms", medianMs(reads), "write_p50_ms", medianMs(writes));
    }

    private static double medianMs(List<CompletableFuture<Long>> nanos) {
        return nanos.stream().map(CompletableFuture::join).sorted().toList().get(nanos.size() / 2) / 1e6;
    }
}
