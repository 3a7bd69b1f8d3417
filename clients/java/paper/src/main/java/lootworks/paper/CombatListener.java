package lootworks.paper;

import java.util.OptionalInt;
import lootworks.plugin.platform.Affectable;
import lootworks.plugin.platform.Kill;
import org.bukkit.Location;
import org.bukkit.entity.Entity;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityDeathEvent;
import org.bukkit.event.entity.PlayerDeathEvent;

/** Reports hits, kills and deaths, and keeps challenges private. */
final class CombatListener implements Listener {
    /** How far from a kill a stack plugin puts the rest of the stack, in blocks. */
    private static final double RESTACK_REACH = 3;

    private final LootworksPaper plugin;

    CombatListener(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    @EventHandler(priority = EventPriority.LOW, ignoreCancelled = true)
    public void onDamage(EntityDamageEvent event) {
        Entity attacker = event.getDamageSource().getCausingEntity();
        if (!plugin.events()
                .mayDamage(
                        event.getEntity().getUniqueId(),
                        attacker == null ? null : attacker.getUniqueId())) {
            event.setCancelled(true);
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onHit(EntityDamageByEntityEvent event) {
        if (event.getEntity() instanceof LivingEntity victim) {
            plugin.visit(event.getDamager())
                    .ifPresent(
                            player ->
                                    plugin.events()
                                            .struck(
                                                    player,
                                                    new Affectable() {
                                                        @Override
                                                        public void addEffect(
                                                                String effect,
                                                                int amplifier,
                                                                int ticks) {
                                                            PaperPlayer.addEffect(
                                                                    victim, effect, amplifier,
                                                                    ticks);
                                                        }
                                                    }));
        }
    }

    @EventHandler(priority = EventPriority.LOW, ignoreCancelled = true)
    public void onDying(EntityDeathEvent event) {
        boolean keeps =
                plugin.visit(event.getEntity()).filter(plugin.events()::keepsInventory).isPresent();
        if (keeps && event instanceof PlayerDeathEvent death) {
            death.setKeepInventory(true);
            death.setKeepLevel(true);
        }
        if (keeps || PaperOpponent.isOne(event.getEntity())) {
            event.getDrops().clear();
            event.setDroppedExp(0);
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onDeath(EntityDeathEvent event) {
        LivingEntity dead = event.getEntity();
        if (dead instanceof Player) {
            plugin.visit(dead).ifPresent(plugin.events()::died);
            return;
        }
        Location place = dead.getLocation();
        Kill kill =
                new Kill(
                        dead.getUniqueId(),
                        dead.getType().name(),
                        Places.of(place),
                        key -> stackSize(dead, key),
                        key -> survivors(dead, place, key));
        plugin.visit(dead.getKiller()).ifPresent(killer -> plugin.events().mobKilled(killer, kill));
    }

    /** Stack plugins still keep a stack's size in Bukkit's metadata. */
    @SuppressWarnings("deprecation")
    private static OptionalInt stackSize(Entity mob, String key) {
        return mob.getMetadata(key).stream().mapToInt(value -> value.asInt()).max();
    }

    /**
     * Finds the largest stack of the same kind nearby. If that is another stack, the kill pays too
     * little, and never too much.
     */
    private static int survivors(LivingEntity dead, Location place, String key) {
        return place.getNearbyLivingEntities(RESTACK_REACH).stream()
                .filter(mob -> mob.getType() == dead.getType() && !mob.isDead())
                .mapToInt(mob -> stackSize(mob, key).orElse(1))
                .max()
                .orElse(0);
    }
}
