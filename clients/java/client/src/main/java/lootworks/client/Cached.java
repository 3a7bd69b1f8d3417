package lootworks.client;

import com.google.protobuf.Message;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import lootworks.v1.ResultHeader;

/** One value that any thread reads at once. Reading an old one asks for a new one. */
final class Cached<T> {
    private static final long FAILURE_WAIT_MS = 1_000;

    private final Intake intake;
    private final Time time;
    private final long maxAgeMs;
    private final Command query;
    private final Function<Reply<?>, Optional<T>> valueIn;

    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile boolean outdated;
    private volatile long askAtMs;
    private volatile T value;
    /* Only the engine's thread uses these two. */
    private long sequence;
    private String configVersion;

    Cached(
            Intake intake,
            Time time,
            long maxAgeMs,
            Command query,
            Function<Reply<?>, Optional<T>> valueIn) {
        this.intake = intake;
        this.time = time;
        this.maxAgeMs = maxAgeMs;
        this.query = query;
        this.valueIn = valueIn;
        askAtMs = time.elapsedMs();
    }

    Optional<T> get() {
        if (time.elapsedMs() >= askAtMs) {
            ask();
        }
        return Optional.ofNullable(value);
    }

    /** Asks now, or again if the answer that is under way may be from before some change. */
    void refresh() {
        outdated = true;
        ask();
    }

    /** Takes the value in a result, unless it has a newer one. */
    void offer(Reply<?> reply) {
        ResultHeader header = reply.header();
        Optional<T> offered = valueIn.apply(reply);
        if (offered.isPresent() && header.getSequence() >= sequence) {
            value = offered.get();
            sequence = header.getSequence();
            configVersion = header.getConfigVersion();
            if (!header.getRepeated()) {
                askAtMs = time.elapsedMs() + maxAgeMs;
            }
        }
    }

    /** Asks again if this result comes from another config than the value did. */
    void checkConfig(Reply<?> reply) {
        String version = reply.header().getConfigVersion();
        if (configVersion != null
                && !reply.header().getRepeated()
                && !version.equals(configVersion)) {
            configVersion = null;
            refresh();
        }
    }

    private void ask() {
        if (asking.compareAndSet(false, true)) {
            outdated = false;
            intake.ask(query, this::answered);
        }
    }

    private void answered(Reply<Message> reply) {
        if (reply.applied()) {
            offer(reply);
        }
        askAtMs = time.elapsedMs() + (reply.applied() ? maxAgeMs : FAILURE_WAIT_MS);
        asking.set(false);
        if (outdated && reply.applied()) {
            ask();
        }
    }
}
