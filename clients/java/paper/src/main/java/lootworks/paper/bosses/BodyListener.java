package lootworks.paper.bosses;

import com.destroystokyo.paper.event.entity.EntityRemoveFromWorldEvent;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import lootworks.paper.world.PaperCreature;
import org.bukkit.entity.Entity;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.entity.Tameable;
import org.bukkit.event.Cancellable;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.entity.EntityCombustEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.event.entity.EntityDeathEvent;
import org.bukkit.event.entity.EntityPortalEvent;
import org.bukkit.event.entity.EntityRegainHealthEvent;
import org.bukkit.event.entity.EntityTransformEvent;
import org.bukkit.event.player.PlayerInteractEntityEvent;
import org.bukkit.event.vehicle.VehicleEnterEvent;

/** Reports what happens to bodies, and keeps the game from ending or changing one by itself. */
final class BodyListener implements Listener {
    private static final Set<DamageCause> LINGERING =
            EnumSet.of(DamageCause.POISON, DamageCause.WITHER, DamageCause.FIRE_TICK);

    private final Map<UUID, PaperBody> bodies;

    BodyListener(Map<UUID, PaperBody> bodies) {
        this.bodies = bodies;
    }

    private Optional<PaperBody> body(Entity entity) {
        return Optional.ofNullable(entity).map(found -> bodies.get(found.getUniqueId()));
    }

    /**
     * This comes last, so that it reports the damage that skills and other plugins have settled on.
     */
    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onHurt(EntityDamageEvent event) {
        body(event.getEntity())
                .ifPresent(
                        body -> {
                            double damage = event.getFinalDamage();
                            boolean lands =
                                    playerBehind(event)
                                            .map(player -> body.listener.hit(player, damage))
                                            .orElseGet(
                                                    () ->
                                                            LINGERING.contains(event.getCause())
                                                                    && body.listener.lingered(
                                                                            damage));
                            event.setCancelled(!lands);
                            if (event.getCause() == DamageCause.VOID) {
                                // It would fall for ever. The core brings it back at its home.
                                body.leftTheWorld();
                            }
                        });
    }

    /** The causing entity is also the shooter of an arrow, and whoever lit the TNT. */
    private static Optional<UUID> playerBehind(EntityDamageEvent event) {
        return Optional.ofNullable(
                switch (event.getDamageSource().getCausingEntity()) {
                    case Player player -> player.getUniqueId();
                    case Tameable pet -> pet.getOwnerUniqueId();
                    case null, default -> null;
                });
    }

    @EventHandler(priority = EventPriority.LOW, ignoreCancelled = true)
    public void onAttack(EntityDamageEvent event) {
        if (event.getEntity() instanceof Player victim) {
            body(event.getDamageSource().getCausingEntity())
                    .ifPresent(
                            body ->
                                    event.setDamage(
                                            body.listener.damageTo(
                                                    new PaperCreature(victim), event.getDamage())));
        }
    }

    @EventHandler(priority = EventPriority.MONITOR, ignoreCancelled = true)
    public void onStruck(EntityDamageEvent event) {
        if (event.getEntity() instanceof Player victim && event.getFinalDamage() > 0) {
            body(event.getDamageSource().getCausingEntity())
                    .ifPresent(body -> body.listener.struck(new PaperCreature(victim)));
        }
    }

    @EventHandler(priority = EventPriority.HIGHEST, ignoreCancelled = true)
    public void onHeal(EntityRegainHealthEvent event) {
        body(event.getEntity())
                .ifPresent(
                        body -> {
                            body.listener.healed(event.getAmount());
                            event.setCancelled(true);
                        });
    }

    @EventHandler(priority = EventPriority.LOWEST)
    public void onDeath(EntityDeathEvent event) {
        body(event.getEntity())
                .ifPresent(
                        body -> {
                            event.setCancelled(!body.mayDie);
                            if (!body.drops) {
                                event.getDrops().clear();
                                event.setDroppedExp(0);
                            }
                        });
    }

    @EventHandler
    public void onRemoved(EntityRemoveFromWorldEvent event) {
        body(event.getEntity()).ifPresent(PaperBody::leftTheWorld);
    }

    /** A piglin would become a zombie outside the Nether, and a dead slime several. */
    @EventHandler
    public void onTransform(EntityTransformEvent event) {
        forbid(event, event.getEntity());
    }

    @EventHandler
    public void onPortal(EntityPortalEvent event) {
        forbid(event, event.getEntity());
    }

    /** A boss in a boat cannot fight back. */
    @EventHandler
    public void onBoard(VehicleEnterEvent event) {
        if (!(event.getVehicle() instanceof LivingEntity)) {
            forbid(event, event.getEntered());
        }
    }

    /** This covers name tags, leads, saddles and shears. */
    @EventHandler
    public void onUse(PlayerInteractEntityEvent event) {
        forbid(event, event.getRightClicked());
    }

    /** Fire from a block or an entity has a subclass of this event, so this is the sun. */
    @EventHandler
    public void onSunburn(EntityCombustEvent event) {
        if (event.getClass() == EntityCombustEvent.class) {
            forbid(event, event.getEntity());
        }
    }

    private void forbid(Cancellable event, Entity entity) {
        if (body(entity).isPresent()) {
            event.setCancelled(true);
        }
    }
}
