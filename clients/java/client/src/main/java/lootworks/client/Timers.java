package lootworks.client;

import java.util.Comparator;
import java.util.PriorityQueue;

/** Tasks for later, on the engine's thread. None is cancelled: each checks that it is still due. */
final class Timers {
    static final long FIRST_RETRY_MS = 3_000;
    private static final long LONGEST_RETRY_MS = 30_000;

    private record Timer(long dueMs, long number, Runnable task) {}

    private final Time time;
    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(
                    Comparator.comparingLong(Timer::dueMs).thenComparingLong(Timer::number));
    private long count;

    Timers(Time time) {
        this.time = time;
    }

    /** Returns the wait that follows this one, where 0 stands for none so far. */
    static long backOff(long waitMs) {
        return waitMs == 0 ? FIRST_RETRY_MS : Math.min(waitMs * 2, LONGEST_RETRY_MS);
    }

    void after(long waitMs, Runnable task) {
        timers.add(new Timer(time.elapsedMs() + waitMs, count++, task));
    }

    void runDue() {
        long now = time.elapsedMs();
        while (!timers.isEmpty() && timers.peek().dueMs <= now) {
            timers.remove().task.run();
        }
    }
}
