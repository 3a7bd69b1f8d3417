package lootworks.client;

import java.util.LinkedHashMap;
import java.util.Map;
import lootworks.v1.BlockBroken;
import lootworks.v1.HitBoss;

/** Merges world events: a tick's hits on one boss here, and blocks in {@link BlockWindows}. */
final class Batches {
    /** For a plugin that does not say when a tick ends. */
    private static final long TICK_MS = 50;

    private static final int MAX_HITS = 1000;

    final BlockWindows blocks;
    private final Outbox outbox;
    private final Time time;

    /** By encounter. */
    private final Map<String, Packet> hits = new LinkedHashMap<>();

    private long tickEndsAtMs = Long.MAX_VALUE;

    Batches(Outbox outbox, Timers timers, Time time, long blockWindowMs) {
        this.outbox = outbox;
        this.time = time;
        blocks = new BlockWindows(this::send, timers, time, blockWindowMs);
    }

    void add(Packet event, long reportedAtMs) {
        tickEndsAtMs = Math.min(tickEndsAtMs, reportedAtMs + TICK_MS);
        if (event.body() instanceof BlockBroken) {
            blocks.add(event);
        } else if (event.body() instanceof HitBoss) {
            hits.merge(event.header().getSubject(), event, this::mergeHits);
        } else {
            flushBefore(Command.Kind.EVENT, event);
            send(event);
        }
    }

    /** Sends the events that this command must not overtake. */
    void flushBefore(Command.Kind kind, Packet follower) {
        String subject = follower.header().getSubject();
        if (follower.worker() == Worker.BOSS && hits.containsKey(subject)) {
            send(hits.remove(subject));
        }
        // A request to another worker may cost fragments, as a crate with a price does.
        if (follower.worker() == Worker.FRAGMENTS || kind == Command.Kind.REQUEST) {
            blocks.flush(subject);
        }
    }

    void endOfTick() {
        hits.values().forEach(this::send);
        hits.clear();
        blocks.endOfTick();
        tickEndsAtMs = Long.MAX_VALUE;
    }

    void flushIfDue() {
        if (time.elapsedMs() >= tickEndsAtMs) {
            endOfTick();
        }
        blocks.flushIfDue();
    }

    /** Sends all that it holds. */
    void flush() {
        endOfTick();
        blocks.flushAll();
    }

    private void send(Packet event) {
        outbox.add(Command.Kind.EVENT, event);
    }

    /** Returns the batch that later hits join. If the two must stay apart, it sends the first. */
    private Packet mergeHits(Packet first, Packet second) {
        HitBoss a = (HitBoss) first.body();
        HitBoss b = (HitBoss) second.body();
        if (!first.header().getActor().equals(second.header().getActor())
                || a.getHitsCount() + b.getHitsCount() > MAX_HITS
                || first.size() + second.size() > Limits.COMMAND_BYTES) {
            send(first);
            return second;
        }
        HitBoss.Builder merged = a.toBuilder().addAllHits(b.getHitsList());
        if (b.hasLocation()) {
            merged.setLocation(b.getLocation());
        }
        return first.with(first.header(), merged.build());
    }
}
