package lootworks.paper.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import lootworks.client.Worker;
import lootworks.paper.world.InArena;
import lootworks.plugin.Text;
import lootworks.v1.BossBlocks;
import lootworks.v1.BossBody;
import lootworks.v1.BossHit;
import lootworks.v1.BossLocation;
import lootworks.v1.BossPhaseSwitched;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.HealBoss;
import lootworks.v1.HitBoss;
import org.bukkit.Material;
import org.bukkit.entity.Arrow;
import org.bukkit.entity.Entity;
import org.bukkit.entity.IronGolem;
import org.bukkit.entity.Wolf;
import org.bukkit.entity.Zombie;
import org.bukkit.entity.minecart.RideableMinecart;
import org.bukkit.event.entity.EntityCombustEvent;
import org.bukkit.event.entity.EntityDamageEvent.DamageCause;
import org.bukkit.event.entity.EntityDeathEvent;
import org.bukkit.event.entity.EntityRegainHealthEvent;
import org.bukkit.event.entity.EntityTransformEvent;
import org.bukkit.event.player.PlayerInteractEntityEvent;
import org.bukkit.event.vehicle.VehicleEnterEvent;
import org.bukkit.inventory.ItemStack;
import org.bukkit.potion.PotionEffectType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@SuppressWarnings({"deprecation", "removal"})
class PaperBossesTest extends InArena {
    private final EncounterStatus.Builder status =
            EncounterStatus.newBuilder()
                    .setState(EncounterState.ENCOUNTER_STATE_ALIVE)
                    .setBody(1)
                    .setPhase(1)
                    .setPhaseCount(2)
                    .setHealth(90)
                    .setMaxHealth(100)
                    .setNextFraction(0.5)
                    .setHost("survival-1")
                    .setHome(
                            BossLocation.newBuilder()
                                    .setWorld("arena")
                                    .setX(8.5)
                                    .setY(5)
                                    .setZ(8.5));
    private final BossBody.Builder file =
            BossBody.newBuilder()
                    .setEntityType("ZOMBIE")
                    .setName("&6King")
                    .setMaxHealth(100)
                    .setDamageMultiplier(2);

    private void tell(EncounterChange change, EncounterUpdate.Builder update) {
        cluster.notice(Worker.BOSS, "raid-1", update.setChange(change).setStatus(status).build());
        rig.pass(12);
    }

    private List<Zombie> zombies() {
        return arena.getEntitiesByClass(Zombie.class).stream().filter(Entity::isValid).toList();
    }

    private Zombie spawn() {
        tell(
                EncounterChange.ENCOUNTER_CHANGE_SPAWNED,
                EncounterUpdate.newBuilder().setBody(file).setLocation(status.getHome()));
        return zombies().getFirst();
    }

    private List<String> hitters() {
        rig.pass(3);
        return cluster.bodies(HitBoss.class).stream()
                .flatMap(batch -> batch.getHitsList().stream())
                .map(BossHit::getPlayerName)
                .toList();
    }

    @Test
    void aBodyIsShapedPublishedAndNeverSaved() {
        file.getEquipmentBuilder().setMainHand("IRON_AXE");
        Zombie king = spawn();
        assertEquals("King", Text.plain(king.customName()));
        assertEquals(90, king.getHealth());
        assertEquals(Material.IRON_AXE, king.getEquipment().getItemInMainHand().getType());
        assertEquals(0, king.getEquipment().getItemInMainHandDropChance());
        assertFalse(king.isPersistent());
        rig.server
                .getPluginManager()
                .assertEventFired(
                        BossAppearEvent.class,
                        event -> event.getEntityId().equals(king.getUniqueId()));
        assertEquals(1, tickets);
        rig.pass(200);
        assertEquals(0, tickets);
    }

    @Test
    void handsArrowsAndPetsAreCreditedAndTheCrossingHitIsCancelled() {
        Zombie king = spawn();
        Wolf wolf = arena.spawn(at(1, 1), Wolf.class);
        wolf.setOwner(ana);
        assertFalse(melee(ana, king, 10).isCancelled());
        assertFalse(
                hit(arena.spawn(at(1, 1), Arrow.class), ana, king, DamageCause.PROJECTILE, 10)
                        .isCancelled());
        assertFalse(melee(wolf, king, 10).isCancelled());
        assertTrue(melee(ana, king, 10).isCancelled());
        assertEquals(Collections.nCopies(4, "Ana"), hitters());
    }

    @ParameterizedTest
    @EnumSource(names = {"KILL", "VOID", "LAVA", "SUFFOCATION", "FALL", "FIRE_TICK"})
    void theWorldDoesNotHurtIt(DamageCause cause) {
        assertTrue(harm(spawn(), cause, 5).isCancelled());
        assertEquals(List.of(), hitters());
    }

    @Test
    void theGameNeitherEndsNorChangesNorTrapsIt() {
        Zombie king = spawn();
        assertTrue(melee(arena.spawn(at(1, 1), IronGolem.class), king, 5).isCancelled());
        assertTrue(death(king).isCancelled());
        assertTrue(
                fire(new EntityTransformEvent(
                                king, List.of(king), EntityTransformEvent.TransformReason.DROWNED))
                        .isCancelled());
        assertTrue(
                fire(new VehicleEnterEvent(arena.spawn(at(1, 1), RideableMinecart.class), king))
                        .isCancelled());
        assertTrue(fire(new EntityCombustEvent(king, 8f)).isCancelled());
        assertTrue(fire(new PlayerInteractEntityEvent(ana, king)).isCancelled());
    }

    @Test
    void itsHealingGoesThroughTheCluster() {
        assertTrue(
                fire(new EntityRegainHealthEvent(
                                spawn(), 4, EntityRegainHealthEvent.RegainReason.MAGIC))
                        .isCancelled());
        rig.pass(2);
        assertEquals(4, cluster.last(HealBoss.class).body().getAmount());
    }

    @Test
    void itsAttackIsMultipliedAndBringsItsPowers() {
        file.addPowersBuilder().setText("attack_wither.yml");
        assertEquals(6, melee(spawn(), ana, 3).getDamage());
        assertTrue(ana.hasPotionEffect(PotionEffectType.WITHER));
    }

    @Test
    void itDiesWhenTheClusterSaysSoAndDropsOnlyOnTheHost() {
        Zombie king = spawn();
        status.setHost("survival-2").setState(EncounterState.ENCOUNTER_STATE_OVER);
        tell(EncounterChange.ENCOUNTER_CHANGE_DIED, EncounterUpdate.newBuilder());
        assertTrue(king.isDead());
        EntityDeathEvent death = death(king, ItemStack.of(Material.ROTTEN_FLESH));
        assertEquals(
                List.of(false, List.of(), 0),
                List.of(death.isCancelled(), death.getDrops(), death.getDroppedExp()));
    }

    @Test
    void aRiderSitsOnItsMountAndBothGoWhenThePluginStops() {
        file.setMount("zombie");
        spawn();
        assertEquals(
                List.of(false, true),
                zombies().stream().map(Entity::isInsideVehicle).sorted().toList());
        rig.server.getPluginManager().disablePlugin(rig.plugin);
        assertEquals(List.of(), zombies());
    }

    @Test
    void blocksArePlacedAndAPhaseSwitchIsAnEvent() {
        cluster.notice(
                Worker.BOSS,
                "raid-1",
                BossBlocks.newBuilder()
                        .setOrigin(status.getHome())
                        .addStates("0,0,2/minecraft:iron_bars")
                        .build());
        cluster.notice(Worker.BOSS, "raid-1", BossPhaseSwitched.newBuilder().setToPhase(2).build());
        rig.pass(8);
        assertEquals(Material.IRON_BARS, arena.getBlockAt(8, 5, 10).getType());
        rig.server
                .getPluginManager()
                .assertEventFired(
                        ElitePhaseSwitchEvent.class, event -> event.getSwitch().getToPhase() == 2);
    }
}
