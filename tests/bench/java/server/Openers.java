import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Crates;
import lootworks.v1.GiveKeys;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RevealOpening;

/** Every player gets keys, and opens crates one after another: reserve, reveal, take the prize. */
final class Openers {
    private static final String CRATE = "bench";

    private Openers() {}

    static Map<String, Number> run(Server server, int each) {
        var plays = server.players.stream().map(player -> play(server, player, each)).toList();
        plays.forEach(CompletableFuture::join);
        server.awaitSettled();
        return Map.of("openings", each * plays.size());
    }

    private static CompletableFuture<?> play(Server server, UUID player, int openings) {
        GiveKeys keys = GiveKeys.newBuilder().setCrate(CRATE).setAmount(openings).build();
        CompletableFuture<?> last = server.lootworks.crates().giveKeys(player, keys, null).thenApply(Server::bodyOf);
        for (int i = 0; i < openings; i++) {
            last = last.thenCompose(before -> open(server, player));
        }
        return last;
    }

    private static CompletableFuture<Void> open(Server server, UUID player) {
        Crates crates = server.lootworks.crates();
        CompletableFuture<Void> prize = server.nextDelivery(player);
        return crates.reserve(player, ReserveOpening.newBuilder().setCrate(CRATE).build())
                .thenApply(reply -> RevealOpening.newBuilder().setOpeningId(Server.bodyOf(reply).getOpeningId()))
                .thenCompose(reveal -> crates.reveal(player, reveal.build()))
                .thenApply(Server::bodyOf)
                .thenCompose(revealed -> prize);
    }
}
