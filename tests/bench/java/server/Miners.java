import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import lootworks.client.Lootworks;
import lootworks.v1.BlockBroken;

/** Every player breaks a block on every second tick, which makes ten a second. */
final class Miners {
    private static final int TICKS_PER_SECOND = 20;

    /** The mix of the driver's block breaks. */
    private static final List<String> MINE = List.of(
            "STONE", "STONE", "STONE", "STONE", "STONE", "DEEPSLATE", "DEEPSLATE", "OAK_LOG", "COAL_ORE", "IRON_ORE");

    /** What the blocks that always pay are worth, in thousandths. */
    private static final Map<String, Integer> SURE_PAY = Map.of("COAL_ORE", 5_000, "IRON_ORE", 12_000);

    private Miners() {}

    static Map<String, Number> run(Server server, int seconds) {
        Lootworks lootworks = server.lootworks;
        Random random = new Random(1);
        long[] owed = new long[server.players.size()];
        long blocks = 0;
        long began = System.nanoTime();
        for (long tick = 0; tick < (long) seconds * TICKS_PER_SECOND; tick++) {
            LockSupport.parkNanos(began + tick * 1_000_000_000 / TICKS_PER_SECOND - System.nanoTime());
            for (int miner = (int) (tick % 2); miner < owed.length; miner += 2, blocks++) {
                String material = MINE.get(random.nextInt(MINE.size()));
                owed[miner] += SURE_PAY.getOrDefault(material, 0);
                BlockBroken block = BlockBroken.newBuilder().setMaterial(material).setWorld("world").build();
                lootworks.fragments().blockBroken(server.players.get(miner), block);
            }
            lootworks.endOfTick();
        }
        requirePaid(server, owed);
        return Map.of("blocks", blocks);
    }

    /** A read follows the player's earlier blocks, so this also waits until all are decided. */
    private static void requirePaid(Server server, long[] owed) {
        var balances = server.players.stream().map(server.lootworks.fragments()::balance).toList();
        for (int miner = 0; miner < owed.length; miner++) {
            if (Server.bodyOf(balances.get(miner).join()).getThousandths() < owed[miner]) {
                throw new IllegalStateException("Miner " + miner + " was not paid for every ore.");
            }
        }
        if (server.lootworks.status().droppedEvents() > 0) {
            throw new IllegalStateException("The client dropped block breaks.");
        }
    }
}
