package lootworks.client;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lootworks.v1.BlockBroken;
import lootworks.v1.HitBoss;

/** Merges a tick's world events: a player's equal blocks, and the hits on one boss. */
final class Batches {
    /** For a plugin that does not say when a tick ends. */
    private static final long TICK_MS = 50;

    private static final int MAX_BLOCKS = 4096;
    private static final int MAX_HITS = 1000;

    private final Outbox outbox;
    private final Time time;
    private final Map<String, List<Packet>> lanes = new LinkedHashMap<>();
    private long startedAtMs;

    Batches(Outbox outbox, Time time) {
        this.outbox = outbox;
        this.time = time;
    }

    void add(Packet event, long reportedAtMs) {
        Message body = event.body();
        if (!(body instanceof BlockBroken || body instanceof HitBoss)) {
            flush(event);
            outbox.add(Command.Kind.EVENT, event);
            return;
        }
        if (lanes.isEmpty()) {
            startedAtMs = reportedAtMs;
        }
        List<Packet> lane = lanes.computeIfAbsent(laneOf(event), unused -> new ArrayList<>());
        // Blocks roll one by one, in any order. Hits keep theirs, so only the last batch grows.
        int first = body instanceof HitBoss ? Math.max(0, lane.size() - 1) : 0;
        for (int i = lane.size() - 1; i >= first; i--) {
            Packet earlier = lane.get(i);
            Message merged = merge(earlier, event);
            if (merged != null) {
                lane.set(i, earlier.with(earlier.header(), merged));
                return;
            }
        }
        lane.add(event);
    }

    /** Sends the events that this command must not overtake. */
    void flush(Packet follower) {
        List<Packet> lane = lanes.remove(laneOf(follower));
        if (lane != null) {
            send(lane);
        }
    }

    void flush() {
        lanes.values().forEach(this::send);
        lanes.clear();
    }

    void flushIfDue() {
        if (time.elapsedMs() - startedAtMs >= TICK_MS) {
            flush();
        }
    }

    private void send(List<Packet> lane) {
        lane.forEach(event -> outbox.add(Command.Kind.EVENT, event));
    }

    private static String laneOf(Packet packet) {
        return Entry.lane(packet.worker(), packet.header().getSubject());
    }

    /** Returns null if the two must stay apart. */
    private static Message merge(Packet first, Packet second) {
        if (!first.header().getActor().equals(second.header().getActor())) {
            return null;
        }
        if (first.body() instanceof BlockBroken a && second.body() instanceof BlockBroken b) {
            long count = blocks(a) + blocks(b);
            BlockBroken merged = a.toBuilder().setCount((int) count).build();
            return count <= MAX_BLOCKS && merged.equals(b.toBuilder().setCount((int) count).build())
                    ? merged
                    : null;
        }
        if (first.body() instanceof HitBoss a
                && second.body() instanceof HitBoss b
                && a.getHitsCount() + b.getHitsCount() <= MAX_HITS
                && first.size() + second.size() <= Limits.COMMAND_BYTES) {
            HitBoss.Builder merged = a.toBuilder().addAllHits(b.getHitsList());
            return (b.hasLocation() ? merged.setLocation(b.getLocation()) : merged).build();
        }
        return null;
    }

    private static long blocks(BlockBroken event) {
        return Math.max(1, Integer.toUnsignedLong(event.getCount()));
    }
}
