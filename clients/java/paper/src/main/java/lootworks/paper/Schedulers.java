package lootworks.paper;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import lootworks.plugin.platform.Scheduler;
import org.bukkit.Location;
import org.bukkit.entity.Entity;
import org.bukkit.plugin.Plugin;

/** The core's schedulers, over those that Paper and Folia share. */
public final class Schedulers {
    private record Guarded(
            Plugin plugin, Consumer<Runnable> soon, BiConsumer<Long, Runnable> delayed)
            implements Scheduler {
        @Override
        public void execute(Runnable task) {
            if (!plugin.isEnabled()) {
                throw new RejectedExecutionException("The plugin is stopping.");
            }
            soon.accept(task);
        }

        @Override
        public void later(long ticks, Runnable task) {
            if (plugin.isEnabled()) {
                delayed.accept(Math.max(1, ticks), task);
            }
        }
    }

    private Schedulers() {}

    static Scheduler global(Plugin plugin) {
        var scheduler = plugin.getServer().getGlobalRegionScheduler();
        return new Guarded(
                plugin,
                task -> scheduler.execute(plugin, task),
                (ticks, task) -> scheduler.runDelayed(plugin, unused -> task.run(), ticks));
    }

    static Scheduler at(Plugin plugin, Location place) {
        var scheduler = plugin.getServer().getRegionScheduler();
        return new Guarded(
                plugin,
                task -> scheduler.execute(plugin, place, task),
                (ticks, task) -> scheduler.runDelayed(plugin, place, unused -> task.run(), ticks));
    }

    /** Returns the scheduler of a player or a mob, which follows it from region to region. */
    public static Scheduler of(Plugin plugin, Entity entity) {
        var scheduler = entity.getScheduler();
        return new Guarded(
                plugin,
                task -> {
                    // An entity that goes later calls the fallback. One that is gone already calls
                    // nothing.
                    Runnable fallback =
                            () -> {
                                if (plugin.isEnabled()) {
                                    global(plugin).execute(task);
                                }
                            };
                    if (!scheduler.execute(plugin, task, fallback, 1)) {
                        fallback.run();
                    }
                },
                (ticks, task) -> scheduler.execute(plugin, task, null, ticks));
    }

    /** Removes an entity from any thread. */
    public static void remove(Plugin plugin, Entity entity) {
        if (plugin.getServer().isOwnedByCurrentRegion(entity)) {
            entity.remove();
        } else if (plugin.isEnabled()) {
            entity.getScheduler().execute(plugin, entity::remove, null, 1);
        }
    }
}
