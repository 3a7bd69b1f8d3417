package lootworks.minestom.bosses;

import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import lootworks.minestom.MinestomPlayer;
import lootworks.minestom.Places;
import lootworks.minestom.world.Combat;
import lootworks.plugin.bosses.Body;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Place;
import net.minestom.server.ServerFlag;
import net.minestom.server.coordinate.Pos;
import net.minestom.server.entity.EntityProjectile;
import net.minestom.server.entity.EntityType;
import net.minestom.server.entity.Player;
import net.minestom.server.entity.damage.DamageType;
import net.minestom.server.event.entity.projectile.ProjectileCollideWithEntityEvent;

/** A boss's entity, as the plugin steers it. The plugin calls it on the game thread. */
record MinestomBody(BossMob mob) implements Body {
    private static final double VOID_HEIGHT = -128;
    private static final double FIREBALL_DAMAGE = 3;
    private static final Duration FIREBALL_LIFE = Duration.ofSeconds(5);

    @Override
    public UUID id() {
        return mob.getUuid();
    }

    @Override
    public Place place() {
        return Places.place(mob.getPosition());
    }

    @Override
    public boolean isPresent() {
        return !mob.isRemoved() && mob.getPosition().y() > VOID_HEIGHT;
    }

    @Override
    public void showHealth(double health) {
        mob.setHealth((float) health);
    }

    @Override
    public void attack(GamePlayer target) {
        mob.setTarget(((MinestomPlayer) target).player());
    }

    @Override
    public void teleport(Place place) {
        Places.teleport(Objects.requireNonNullElse(mob.getVehicle(), mob), Places.pos(place));
    }

    @Override
    public void ride(Body mount) {
        ((MinestomBody) mount).mob.addPassenger(mob);
    }

    @Override
    public void shootFireball(Place target) {
        Pos from = mob.getPosition().add(0, mob.getEyeHeight(), 0);
        EntityProjectile fireball = new EntityProjectile(mob, EntityType.SMALL_FIREBALL);
        fireball.setNoGravity(true);
        fireball.eventNode()
                .addListener(
                        ProjectileCollideWithEntityEvent.class,
                        event -> {
                            if (event.getTarget() instanceof Player player) {
                                Combat.hurt(player, DamageType.FIREBALL, mob, FIREBALL_DAMAGE);
                                fireball.remove();
                            } else {
                                event.setCancelled(true);
                            }
                        });
        fireball.setInstance(mob.getInstance(), from);
        fireball.setVelocity(
                Places.pos(target)
                        .add(0, 1, 0)
                        .sub(from)
                        .asVec()
                        .normalize()
                        .mul(ServerFlag.SERVER_TICKS_PER_SECOND));
        fireball.scheduleRemove(FIREBALL_LIFE);
    }

    /** This server has no loot tables for monsters, so there is nothing to drop. */
    @Override
    public void die(boolean drops) {
        mob.die();
    }

    @Override
    public void remove() {
        mob.remove();
    }
}
