package lootworks.minestom;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import lootworks.plugin.platform.Scheduler;
import net.minestom.server.MinecraftServer;
import net.minestom.server.thread.TickThread;

/**
 * The game's thread. It ticks the server twenty times a second, and runs tasks in between, so that
 * an answer from the cluster does not wait for the next tick.
 *
 * <p>Minestom ticks entities on a helper thread while this one waits for it. The two never run at
 * once, so all that runs on either counts as being on the game thread.
 */
public final class GameLoop implements Scheduler {
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private final Map<Long, List<Runnable>> dueByTick = new HashMap<>();
    private final Thread thread = Thread.currentThread();
    private long tick;
    private long taskNanos;
    private volatile boolean running = true;

    @Override
    public void execute(Runnable task) {
        tasks.add(task);
    }

    @Override
    public synchronized void later(long ticks, Runnable task) {
        dueByTick.computeIfAbsent(tick + Math.max(1, ticks), _ -> new ArrayList<>()).add(task);
    }

    /** Makes {@link #run} return, after the tasks that are already waiting. */
    void stop() {
        execute(() -> running = false);
    }

    boolean isCurrentThread() {
        return Thread.currentThread() == thread || Thread.currentThread() instanceof TickThread;
    }

    boolean isRunning() {
        return running;
    }

    /** Returns the time that all tasks have taken so far. Minestom's own ticks are not in it. */
    long taskNanos() {
        return taskNanos;
    }

    /** Runs the game, on the thread that made this loop. A late tick is not made up for. */
    void run(Runnable endOfTick) throws InterruptedException {
        while (running) {
            long start = System.nanoTime();
            survive(() -> MinecraftServer.process().ticker().tick(start));
            nextDue().forEach(this::runTask);
            // What waited during the tick runs even if the tick took all of the time.
            for (int waiting = tasks.size(); waiting > 0; waiting--) {
                runTask(tasks.remove());
            }
            runTask(endOfTick);
            runTasksUntil(start + TICK_NANOS);
        }
    }

    private synchronized List<Runnable> nextDue() {
        List<Runnable> due = dueByTick.remove(++tick);
        return due == null ? List.of() : due;
    }

    private void runTasksUntil(long deadline) throws InterruptedException {
        long left;
        while ((left = deadline - System.nanoTime()) > 0) {
            Runnable task = tasks.poll(left, TimeUnit.NANOSECONDS);
            if (task != null) {
                runTask(task);
            }
        }
    }

    private void runTask(Runnable task) {
        long start = System.nanoTime();
        survive(task);
        taskNanos += System.nanoTime() - start;
    }

    private static void survive(Runnable task) {
        try {
            task.run();
        } catch (RuntimeException failure) {
            MinecraftServer.getExceptionManager().handleException(failure);
        }
    }
}
