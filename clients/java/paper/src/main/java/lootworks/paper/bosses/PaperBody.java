package lootworks.paper.bosses;

import java.util.Objects;
import java.util.UUID;
import lootworks.paper.PaperPlayer;
import lootworks.paper.Places;
import lootworks.paper.Schedulers;
import lootworks.paper.world.PaperCreature;
import lootworks.plugin.bosses.Body;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Scheduler;
import org.bukkit.entity.Mob;
import org.bukkit.entity.Player;
import org.bukkit.entity.SmallFireball;
import org.bukkit.plugin.Plugin;
import org.bukkit.util.Vector;

/**
 * A boss's entity. The core steers it from the global thread, so each step moves to the mob's own.
 */
final class PaperBody implements Body {
    private static final int WATCH_TICKS = 2;

    final Body.Listener listener;
    private final Plugin plugin;
    private final Mob mob;
    private final Scheduler scheduler;
    private final Runnable forget;
    private volatile Place place;
    private volatile boolean present = true;

    /**
     * The core is done with it. It stays a body until it has left, so it is never an ordinary mob.
     */
    private volatile boolean dismissed;

    /* Only the mob's own thread uses these two. */
    boolean mayDie;
    boolean drops;

    PaperBody(Plugin plugin, Mob mob, Body.Listener listener, Runnable forget) {
        this.plugin = plugin;
        this.mob = mob;
        this.listener = listener;
        this.forget = forget;
        scheduler = Schedulers.of(plugin, mob);
        watch();
        scheduler.repeat(WATCH_TICKS, this::watch);
    }

    private boolean watch() {
        place = Places.of(mob.getLocation());
        return present;
    }

    void leftTheWorld() {
        present = false;
        if (dismissed) {
            forget.run();
        }
    }

    /** A task for a mob that has gone would run on the global thread, which may not touch it. */
    private void onMob(Runnable task) {
        scheduler.later(1, task);
    }

    @Override
    public UUID id() {
        return mob.getUniqueId();
    }

    @Override
    public Place place() {
        return place;
    }

    @Override
    public boolean isPresent() {
        return present;
    }

    @Override
    public void showHealth(double health) {
        onMob(
                () -> {
                    if (!mayDie) {
                        mob.setHealth(Math.min(health, new PaperCreature(mob).maxHealth()));
                    }
                });
    }

    @Override
    public void attack(GamePlayer target) {
        Player player = ((PaperPlayer) target).bukkit();
        onMob(
                () -> {
                    if (plugin.getServer().isOwnedByCurrentRegion(player)) {
                        mob.setTarget(player);
                    }
                });
    }

    @Override
    public void teleport(Place to) {
        onMob(
                () ->
                        Objects.requireNonNullElse(mob.getVehicle(), mob)
                                .teleportAsync(Places.location(to)));
    }

    @Override
    public void ride(Body mount) {
        Mob steed = ((PaperBody) mount).mob;
        onMob(
                () -> {
                    if (plugin.getServer().isOwnedByCurrentRegion(steed)) {
                        steed.addPassenger(mob);
                    }
                });
    }

    @Override
    public void shootFireball(Place target) {
        onMob(
                () -> {
                    Vector way =
                            new Vector(target.x(), target.y() + 1, target.z())
                                    .subtract(mob.getEyeLocation().toVector());
                    if (!way.isZero()) {
                        mob.launchProjectile(SmallFireball.class, way.normalize())
                                .setIsIncendiary(false);
                    }
                });
    }

    @Override
    public void die(boolean withDrops) {
        if (!present) {
            remove();
            return;
        }
        dismissed = true;
        onMob(
                () -> {
                    mayDie = true;
                    drops = withDrops;
                    mob.setHealth(0);
                });
    }

    @Override
    public void remove() {
        dismissed = true;
        Schedulers.remove(plugin, mob);
        if (!present) {
            forget.run();
        }
    }
}
