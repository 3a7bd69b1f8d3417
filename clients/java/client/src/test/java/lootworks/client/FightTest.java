package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.List;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.HitBoss;
import lootworks.v1.JoinEncounter;
import lootworks.v1.ResultHeader;
import lootworks.v1.UnloadBoss;
import org.junit.jupiter.api.Test;

class FightTest {
    private static final EncounterStatus KING =
            EncounterStatus.newBuilder()
                    .setState(EncounterState.ENCOUNTER_STATE_ALIVE)
                    .setBody(1)
                    .setPhase(1)
                    .setPhaseCount(2)
                    .setHealth(100)
                    .setMaxHealth(100)
                    .setNextFraction(0.5)
                    .setLeaseMs(30_000)
                    .addLootPermissions("rank.vip")
                    .addLootPermissions("rank.god")
                    .build();

    private final Rig rig = new Rig().restart();
    private final List<EncounterUpdate> updates = new ArrayList<>();
    private final Fight fight = rig.client.bosses().follow("raid", rig.executor(), updates::add);

    private void update(ResultHeader.Builder header, EncounterStatus status) {
        rig.publish(Worker.BOSS, header, EncounterUpdate.newBuilder().setStatus(status).build());
        rig.settle();
    }

    private void update(long sequence, EncounterStatus status) {
        update(Rig.about("raid").setSequence(sequence), status);
    }

    private Blow hit(double damage) {
        return fight.hit(ALICE, "Alice", damage, "rank.vip"::equals);
    }

    @Test
    void theThresholdIsInclusiveAndTheLastPhaseHasNone() {
        EncounterStatus last = KING.toBuilder().setPhase(2).setNextFraction(0).build();
        assertEquals(Blow.LANDS, Blow.of(KING, 100, 49.999));
        assertEquals(Blow.CROSSES, Blow.of(KING, 100, 50));
        assertEquals(Blow.CROSSES, Blow.of(KING.toBuilder().setNextFraction(0).build(), 100, 1e9));
        assertEquals(Blow.LANDS, Blow.of(last, 100, 99));
        assertEquals(Blow.KILLS, Blow.of(last, 100, 100));
        assertEquals(
                Blow.IGNORED,
                Blow.of(
                        KING.toBuilder().setState(EncounterState.ENCOUNTER_STATE_SWITCHING).build(),
                        100,
                        1));
    }

    @Test
    void hitsAddUpBeforeTheClusterAnswersAndAllAreSent() {
        assertEquals(Blow.IGNORED, hit(1));
        update(1, KING);
        assertEquals(
                List.of(Blow.LANDS, Blow.CROSSES, Blow.IGNORED),
                List.of(hit(30), hit(30), hit(Double.POSITIVE_INFINITY)));
        rig.pass(50);
        HitBoss batch = rig.bodies(HitBoss.class).get(0);
        assertEquals(3, batch.getHitsCount());
        assertEquals(List.of("rank.vip"), batch.getHits(0).getPermissionsList());
        update(2, KING.toBuilder().setBody(2).setPhase(2).setHealth(50).build());
        assertEquals(Blow.LANDS, hit(30));
    }

    @Test
    void anotherServersHitsCountAndLostOnesAreForgotten() {
        update(1, KING);
        update(2, KING.toBuilder().setHealth(60).build());
        assertEquals(Blow.CROSSES, hit(10));
        rig.pass(1_001);
        assertEquals(Blow.LANDS, hit(9));
    }

    @Test
    void theListenerGetsNoRepeatAndNothingOlder() {
        update(5, KING);
        update(Rig.about("raid").setSequence(5).setRepeated(true), KING);
        update(4, KING);
        assertEquals(1, updates.size());
        assertEquals(List.of(), rig.notices);
    }

    @Test
    void theLeaseIsRenewedUntilTheEnd() {
        update(1, KING);
        rig.pass(1_000);
        rig.sent.clear();
        rig.pass(10_000);
        assertEquals(
                List.of(JoinEncounter.newBuilder().setKnownBody(1).build()),
                rig.bodies(JoinEncounter.class));
        update(2, KING.toBuilder().setState(EncounterState.ENCOUNTER_STATE_OVER).build());
        rig.pass(10_000);
        fight.leave();
        rig.settle();
        assertEquals(List.of("JoinEncounter"), rig.names(JoinEncounter.class, UnloadBoss.class));
    }

    @Test
    void leavingUnloadsAndEndsTheRenewals() {
        fight.leave();
        rig.settle();
        rig.answer(rig.last(UnloadBoss.class), null);
        rig.pass(60_000);
        assertEquals(List.of("UnloadBoss"), rig.names(JoinEncounter.class, UnloadBoss.class));
    }
}
