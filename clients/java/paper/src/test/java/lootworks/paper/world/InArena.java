package lootworks.paper.world;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.papermc.paper.entity.TeleportFlag;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import lootworks.paper.OnPaper;
import org.bukkit.Chunk;
import org.bukkit.Location;
import org.bukkit.Material;
import org.bukkit.attribute.Attribute;
import org.bukkit.block.Block;
import org.bukkit.damage.DamageSource;
import org.bukkit.damage.DamageType;
import org.bukkit.entity.Entity;
import org.bukkit.entity.LivingEntity;
import org.bukkit.entity.Player;
import org.bukkit.entity.Zombie;
import org.bukkit.event.Event;
import org.bukkit.event.block.BlockBreakEvent;
import org.bukkit.event.entity.EntityDamageByEntityEvent;
import org.bukkit.event.entity.EntityDamageEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.event.entity.EntityDeathEvent;
import org.bukkit.event.player.PlayerTeleportEvent;
import org.bukkit.inventory.ItemStack;
import org.junit.jupiter.api.BeforeEach;
import org.mockbukkit.mockbukkit.entity.PlayerMock;
import org.mockbukkit.mockbukkit.entity.ZombieMock;
import org.mockbukkit.mockbukkit.world.WorldMock;

/** A second world and a player in it, with the methods for fights that MockBukkit lacks. */
@SuppressWarnings({"deprecation", "removal"})
public abstract class InArena extends OnPaper {
    /** A player whose aim, rod and mining a test controls. */
    public final class Fighter extends PlayerMock {
        public Entity aimedAt;

        Fighter(String name) {
            super(rig.server, name);
            List.of(Attribute.ATTACK_DAMAGE, Attribute.ATTACK_SPEED, Attribute.ARMOR)
                    .forEach(this::registerAttribute);
        }

        @Override
        public Entity getTargetEntity(int range, boolean ignoreBlocks) {
            return aimedAt;
        }

        @Override
        public boolean canSee(Entity entity) {
            return true;
        }

        @Override
        public boolean breakBlock(Block block) {
            boolean allowed = new BlockBreakEvent(block, this).callEvent();
            if (allowed) {
                block.setType(Material.AIR);
            }
            return allowed;
        }

        @Override
        public CompletableFuture<Boolean> teleportAsync(
                Location to, PlayerTeleportEvent.TeleportCause cause, TeleportFlag... flags) {
            return CompletableFuture.completedFuture(teleport(to));
        }

        @Override
        public Player.Spigot spigot() {
            return new Player.Spigot() {
                @Override
                public void respawn() {
                    Fighter.this.respawn();
                }
            };
        }

        @Override
        public void saveData() {}
    }

    private final class Arena extends WorldMock {
        @Override
        public CompletableFuture<Chunk> getChunkAtAsync(Location place) {
            loadChunk(place.getBlockX() >> 4, place.getBlockZ() >> 4);
            return CompletableFuture.completedFuture(
                    (Chunk)
                            Proxy.newProxyInstance(
                                    getClass().getClassLoader(),
                                    new Class<?>[] {Chunk.class},
                                    (chunk, method, arguments) -> {
                                        tickets +=
                                                method.getName().equals("addPluginChunkTicket")
                                                        ? 1
                                                        : -1;
                                        return true;
                                    }));
        }

        @Override
        public <T extends Entity> T spawn(
                Location place, Class<T> type, boolean randomize, Consumer<? super T> shape) {
            assertEquals(List.of(Zombie.class, false), List.of(type, randomize));
            ZombieMock zombie =
                    new ZombieMock(rig.server, UUID.randomUUID()) {
                        @Override
                        public void setRemoveWhenFarAway(boolean remove) {
                            assertFalse(remove);
                        }

                        @Override
                        public void setCanPickupItems(boolean picksUp) {
                            assertFalse(picksUp);
                        }
                    };
            zombie.setLocation(place);
            shape.accept(type.cast(zombie));
            rig.server.registerEntity(zombie);
            return type.cast(zombie);
        }
    }

    protected WorldMock arena;
    protected Fighter ana;
    protected int tickets;

    @BeforeEach
    void enter() {
        arena = new Arena();
        arena.setName("arena");
        rig.server.addWorld(arena);
        arena.loadChunk(0, 0);
        rig.load();
        ana = join("Ana");
    }

    protected Fighter join(String name) {
        Fighter fighter = new Fighter(name);
        rig.server.addPlayer(fighter);
        fighter.teleport(at(8.5, 4.5));
        rig.pass(12);
        return fighter;
    }

    /** Returns a place on the arena's floor. */
    protected Location at(double x, double z) {
        return new Location(arena, x, 5, z);
    }

    /** Fires the event for damage that an entity deals, and that {@code behind} is the cause of. */
    protected static EntityDamageEvent hit(
            Entity direct, Entity behind, Entity victim, DamageCause cause, double damage) {
        DamageSource source =
                DamageSource.builder(DamageType.GENERIC)
                        .withDirectEntity(direct)
                        .withCausingEntity(behind)
                        .build();
        return fire(new EntityDamageByEntityEvent(direct, victim, cause, source, damage));
    }

    protected static EntityDamageEvent melee(Entity attacker, Entity victim, double damage) {
        return hit(attacker, attacker, victim, DamageCause.ENTITY_ATTACK, damage);
    }

    protected static EntityDamageEvent harm(Entity victim, DamageCause cause, double damage) {
        return fire(
                new EntityDamageEvent(
                        victim, cause, DamageSource.builder(DamageType.GENERIC).build(), damage));
    }

    protected static EntityDeathEvent death(LivingEntity dead, ItemStack... drops) {
        return fire(
                new EntityDeathEvent(
                        dead,
                        DamageSource.builder(DamageType.GENERIC).build(),
                        new ArrayList<>(List.of(drops)),
                        5));
    }

    protected static <T extends Event> T fire(T event) {
        event.callEvent();
        return event;
    }
}
