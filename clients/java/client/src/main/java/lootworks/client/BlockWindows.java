package lootworks.client;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import lootworks.v1.BlockBroken;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.Header;

/**
 * Counts each miner's equal blocks, and sends one event for them in each window. The worker rolls
 * every block on its own, so merging changes no odds.
 *
 * <p>The first blocks after a pause go at the end of their tick, so that the player sees them pay
 * at once. All miners' windows end together, so their events share Kafka's batches and
 * transactions, and compress well.
 */
final class BlockWindows {
    private static final int MAX_BLOCKS = 4096;
    private static final int MAX_KINDS = 64;

    /** For this long before a booster starts or ends, blocks wait only for their tick. */
    private static final long BOOST_MARGIN_MS = 1_000;

    /** What equal blocks have in common. The body's count is 0. */
    private record Kind(String actor, BlockBroken body) {}

    private final class Miner {
        final Map<Kind, Integer> counts = new LinkedHashMap<>();
        Packet latest;
        boolean minedInWindow;
        long boostChangesAtMs = Long.MAX_VALUE;

        void add(Packet event) {
            BlockBroken body = (BlockBroken) event.body();
            Kind kind = new Kind(event.header().getActor(), body.toBuilder().clearCount().build());
            int count = body.getCount() == 0 ? 1 : body.getCount();
            long total = Integer.toUnsignedLong(count) + counts.getOrDefault(kind, 0);
            if (total > MAX_BLOCKS || counts.size() >= MAX_KINDS) {
                flush();
            }
            latest = event;
            minedInWindow = true;
            counts.merge(kind, count, Integer::sum);
            // The worker refuses a count that is too large, and must not refuse others with it.
            if (Integer.toUnsignedLong(count) > MAX_BLOCKS) {
                flush();
            }
        }

        void flush() {
            counts.forEach(
                    (kind, count) -> {
                        Header header = latest.header().toBuilder().setActor(kind.actor).build();
                        send.accept(
                                latest.with(header, kind.body.toBuilder().setCount(count).build()));
                    });
            counts.clear();
        }

        boolean isNearBoostChange(long nowMs) {
            return nowMs >= boostChangesAtMs - BOOST_MARGIN_MS && nowMs <= boostChangesAtMs;
        }
    }

    private final Consumer<Packet> send;
    private final Timers timers;
    private final Time time;
    private final long windowMs;

    /** Those who have mined in this window or the one before, by UUID. */
    private final Map<String, Miner> miners = new LinkedHashMap<>();

    private final Set<Miner> dueAtEndOfTick = new LinkedHashSet<>();
    private long windowEndsAtMs;

    BlockWindows(Consumer<Packet> send, Timers timers, Time time, long windowMs) {
        this.timers = timers;
        this.send = send;
        this.time = time;
        this.windowMs = windowMs;
    }

    void add(Packet event) {
        if (miners.isEmpty()) {
            windowEndsAtMs = time.elapsedMs() + windowMs;
        }
        String player = event.header().getSubject();
        boolean isFirst = !miners.containsKey(player);
        Miner miner = miners.computeIfAbsent(player, unused -> new Miner());
        miner.add(event);
        if (isFirst || miner.isNearBoostChange(time.elapsedMs())) {
            dueAtEndOfTick.add(miner);
        }
    }

    /** Learns when a miner's multiplier next changes, so that no block waits past that. */
    void heard(Reply<?> reply) {
        Miner miner = miners.get(reply.header().getSubject());
        long inMs =
                reply.find(FragmentsEarned.class)
                        .map(FragmentsEarned::getBoostChangesInMs)
                        .orElse(0L);
        if (miner == null || inMs <= 0) {
            return;
        }
        miner.boostChangesAtMs = time.elapsedMs() + inMs;
        // The player may stop mining, and then no later block would send those that wait.
        if (inMs <= 3 * windowMs + BOOST_MARGIN_MS) {
            timers.after(inMs - BOOST_MARGIN_MS, miner::flush);
        }
    }

    void endOfTick() {
        dueAtEndOfTick.forEach(Miner::flush);
        dueAtEndOfTick.clear();
    }

    void flushIfDue() {
        long nowMs = time.elapsedMs();
        if (nowMs >= windowEndsAtMs) {
            windowEndsAtMs = nowMs + windowMs;
            flushAll();
            miners.values().removeIf(miner -> !miner.minedInWindow);
            miners.values().forEach(miner -> miner.minedInWindow = false);
        }
    }

    void flush(String player) {
        Miner miner = miners.get(player);
        if (miner != null) {
            miner.flush();
        }
    }

    void flushAll() {
        miners.values().forEach(Miner::flush);
    }
}
