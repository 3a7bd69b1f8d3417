package lootworks.plugin.platform;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/**
 * Runs tasks in order on the thread that owns a player, a place or the whole server. Any thread may
 * add a task, and it never runs inside the call that adds it.
 *
 * <p>Once a player has left, that player's scheduler passes what {@link #execute} gets to the
 * global one, and drops what {@link #later} got.
 */
public interface Scheduler extends Executor {
    /** Runs a task after some ticks, at least 1. */
    void later(long ticks, Runnable task);

    /** Runs a step every so many ticks, until it returns false. */
    default void repeat(long ticks, BooleanSupplier step) {
        later(
                ticks,
                () -> {
                    if (step.getAsBoolean()) {
                        repeat(ticks, step);
                    }
                });
    }
}
