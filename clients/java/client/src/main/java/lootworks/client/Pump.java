package lootworks.client;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The thread that runs the engine. */
final class Pump {
    private static final Logger LOG = LoggerFactory.getLogger(Pump.class);

    private final Engine engine;
    private final Storage storage;
    private final Thread thread = new Thread(this::run, "lootworks-engine");
    private volatile boolean stopping;
    private volatile long deadlineMs;
    private volatile boolean settled;
    private volatile Throwable fault;

    Pump(Engine engine, Storage storage) {
        this.engine = engine;
        this.storage = storage;
    }

    void start() {
        engine.start(() -> LockSupport.unpark(thread));
        thread.setDaemon(true);
        thread.start();
    }

    Optional<String> problem() {
        return Optional.ofNullable(fault).map(cause -> "The client has stopped: " + cause);
    }

    /** Returns whether everything was settled in time. */
    boolean stop(Duration patience) {
        deadlineMs = engine.time.elapsedMs() + patience.toMillis();
        stopping = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return settled;
    }

    private void run() {
        try {
            while (!stepAndSeeIfDone()) {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(Engine.IDLE_MS));
            }
        } catch (RuntimeException | Error e) {
            fault = e;
            LOG.error("The client has stopped. The next start takes up its journal.", e);
        }
        try {
            engine.stop(fault == null);
        } finally {
            release();
        }
    }

    private boolean stepAndSeeIfDone() {
        // Read first, so that the step sees all that was left for it before the stop.
        boolean last = stopping;
        engine.step();
        settled = last && engine.isSettled();
        return settled || (last && engine.time.elapsedMs() >= deadlineMs);
    }

    private void release() {
        long leftMs = stopping ? Math.max(0, deadlineMs - engine.time.elapsedMs()) : 0;
        try {
            engine.transport.close(Duration.ofMillis(leftMs));
        } finally {
            try {
                storage.close();
            } catch (IOException e) {
                LOG.warn("Cannot close the journal.", e);
            }
        }
    }
}
