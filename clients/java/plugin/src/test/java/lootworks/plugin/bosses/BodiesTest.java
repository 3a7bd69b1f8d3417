package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Worker;
import lootworks.plugin.Text;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossHit;
import lootworks.v1.BossLocation;
import lootworks.v1.BossPhaseSwitched;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.HitBoss;
import lootworks.v1.ReportBossBody;
import lootworks.v1.ReportBossDestination;
import lootworks.v1.UnloadBoss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BodiesTest extends BossRig {
    private List<BossHit> hits() {
        server.pass(1);
        return cluster.bodies(HitBoss.class).stream()
                .flatMap(batch -> batch.getHitsList().stream())
                .toList();
    }

    @Test
    void aBodyLooksAsItsFileSays() {
        file.setSettingsJson(
                        "{\"isbaby\": true, \"scale\": \"1.5\", \"frozen\": true, \"movementSpeedAttribute\": 0.4}")
                .getEquipmentBuilder()
                .setBoots("leather_boots:#ff0000")
                .setMainHand("IRON_AXE")
                .setHelmet("UNKNOWN_HAT");
        status.setHealth(80);
        FakeBossWorld.FakeBody king = spawn();
        Map<BodyPlan.Slot, GameItem> worn =
                Map.of(
                        BodyPlan.Slot.MAIN_HAND,
                        FakeItem.of("IRON_AXE"),
                        BodyPlan.Slot.FEET,
                        FakeItem.of("LEATHER_BOOTS")
                                .withExtra("{\"minecraft:dyed_color\":16711680}"));
        assertEquals(
                new BodyPlan(
                        "ZOMBIE",
                        Text.coloured("&6King"),
                        100,
                        worn,
                        true,
                        1.5,
                        OptionalDouble.of(0.4),
                        false),
                king.plan);
        assertEquals(HOME, king.place);
        assertEquals(80, king.health);
        assertEquals(List.of(new BossEvent.Appeared(id, king.id, file.build())), world.events);
    }

    @Test
    void aHitIsReportedWithItsBodyAndLootPermissionsAndTheCrossingOneIsCancelled() {
        status.addLootPermissions("vip").addLootPermissions("mvp");
        ana.permissions.put("vip", true);
        Body.Listener king = spawn().listener;
        assertTrue(king.hit(ana.id(), 30));
        assertFalse(king.hit(ana.id(), 30));
        BossHit hit =
                BossHit.newBuilder()
                        .setBody(1)
                        .setPlayer(ana.id().toString())
                        .setPlayerName("Ana")
                        .setDamage(30)
                        .addPermissions("vip")
                        .build();
        assertEquals(List.of(hit, hit), hits());
    }

    @Test
    void aSwitchReplacesTheBodyWhereItStandsAndTheOldOneTakesNoHit() {
        FakeBossWorld.FakeBody old = spawn();
        old.place = new Place("world", 9, 64, 9);
        tell(nextPhase());
        assertEquals(List.of("BLAZE"), world.standing());
        assertEquals(old.place, world.body("BLAZE").place);
        assertEquals(2, cluster.last(ReportBossBody.class).body().getBody());
        assertFalse(old.listener.hit(ana.id(), 5));
        assertEquals(List.of(), hits());
    }

    @ParameterizedTest
    @CsvSource({"world, READY", "nether, WORLD_NOT_LOADED"})
    void theHostReportsTheDestinationAndNoHitLandsMeanwhile(String destination, String report) {
        Body.Listener king = spawn().listener;
        status.setState(EncounterState.ENCOUNTER_STATE_SWITCHING);
        tell(update("SWITCH_WAITING").setLocation(BossLocation.newBuilder().setWorld(destination)));
        assertEquals(
                "BOSS_DESTINATION_" + report,
                cluster.last(ReportBossDestination.class).body().getDestination().name());
        assertFalse(king.hit(ana.id(), 1));
    }

    @Test
    void aPhaseSwitchIsPublishedOnItsNotice() {
        BossPhaseSwitched change = BossPhaseSwitched.newBuilder().setToPhase(2).build();
        cluster.notice(Worker.BOSS, "elsewhere", change);
        server.settle();
        assertEquals(List.of(new BossEvent.PhaseSwitched("elsewhere", change)), world.events);
    }

    @Test
    void aBodyThatSomethingRemovedComesBackAtHome() {
        FakeBossWorld.FakeBody king = spawn();
        hurt();
        king.place = new Place("world", 0, -200, 0);
        king.present = false;
        passSeconds(3);
        assertEquals(HOME, world.body("ZOMBIE").place);
        assertEquals(99, world.body("ZOMBIE").health);
    }

    @Test
    void aBodyWhoseChunkWasSlowToLoadDoesNotAppearAfterTheEnd() {
        spawn();
        world.loading = new CompletableFuture<>();
        tell(nextPhase());
        tell(ending("KILLED"));
        world.loading.complete(true);
        server.settle();
        assertEquals(List.of(), world.standing());
    }

    @Test
    void aServerThatCannotShowABodyLeavesTheEncounter() {
        spawn();
        EncounterUpdate.Builder switched = nextPhase();
        switched.getBodyBuilder().setEntityType("UNKNOWN_MOB");
        tell(switched);
        assertEquals(List.of(id), subjects(UnloadBoss.class));
    }

    @Test
    void aRegionalBossIsKeptOnItsLeash() {
        status.setLeashRadius(24);
        FakeBossWorld.FakeBody king = spawn();
        Place inside = new Place("world", 20, 64, 4.5);
        king.place = inside;
        passSeconds(1);
        assertEquals(inside, king.place);
        king.place = FAR;
        passSeconds(1);
        assertEquals(HOME, king.place);
    }

    @ParameterizedTest
    @CsvSource({
        "survival-1, {}, true",
        "survival-2, {}, false",
        "survival-1, {\"dropsVanillaLoot\":false}, false"
    })
    void onlyTheHostsBodyHasVanillaDrops(String host, String settings, boolean drops) {
        status.setHost(host);
        file.setSettingsJson(settings);
        FakeBossWorld.FakeBody king = spawn();
        tell(ending("DIED"));
        assertTrue(king.died);
        assertEquals(drops, king.dropped);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DIED", "KILLED", "ESCAPED", "ABANDONED"})
    void aMountCannotBeFarmedAndGoesAtEveryEndingWithNoOrder(String change) {
        file.setMount("hoglin");
        FakeBossWorld.FakeBody king = spawn();
        FakeBossWorld.FakeBody mount = world.body("HOGLIN");
        assertEquals(mount, king.mount);
        assertFalse(mount.listener.hit(ana.id(), 100));
        tell(ending(change));
        assertEquals(List.of(), world.standing());
        assertFalse(mount.dropped);
    }
}
