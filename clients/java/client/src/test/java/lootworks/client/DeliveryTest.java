package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.Handover;
import lootworks.v1.HandoverAnswer;
import lootworks.v1.ReleaseDelivery;
import lootworks.v1.ReleasePlayer;
import org.junit.jupiter.api.Test;

class DeliveryTest {
    private final Rig rig = new Rig().restart().withAlice();

    private void handOver() {
        rig.notice(Worker.MAILBOX, ALICE, rig.handover("d1").build());
    }

    private List<String> sent() {
        return rig.names(ConfirmDelivery.class, ReleaseDelivery.class, DoubtDelivery.class);
    }

    private String doubt() {
        assertEquals(List.of("DoubtDelivery"), sent());
        return rig.bodies(DoubtDelivery.class).get(0).getCause().getCode();
    }

    private void assertReleased() {
        rig.settle();
        assertEquals(List.of(), rig.given);
        assertEquals(List.of("ReleaseDelivery"), sent());
    }

    @Test
    void isGivenOnceAndConfirmedAfterTheSaveUntilAnswered() {
        handOver();
        handOver();
        rig.settle();
        assertEquals(List.of(), sent());
        rig.saveAlice();
        rig.pass(3_000);
        rig.notice(
                Worker.MAILBOX,
                ALICE,
                HandoverAnswer.newBuilder().setDeliveryId("d1").setHandover(1).build());
        rig.pass(60_000);
        assertEquals(List.of("ConfirmDelivery", "ConfirmDelivery"), sent());
        rig.restart().withAlice();
        assertEquals(List.of(), sent());
        assertEquals(1, rig.given.size());
    }

    @Test
    void severalAreGivenInOrderAndShareASave() {
        List<String> ids = List.of("d3", "d1", "d2");
        ids.forEach(id -> rig.notice(Worker.MAILBOX, ALICE, rig.handover(id).build()));
        rig.settle();
        assertEquals(ids, rig.given.stream().map(Handover::getDeliveryId).toList());
        assertEquals(List.of(ALICE), rig.savesWanted);
    }

    @Test
    void nothingIsGivenBeforeTheJournalHasIt() {
        rig.diskFails = true;
        handOver();
        rig.settle();
        assertEquals(List.of(), rig.given);
        rig.diskFails = false;
        rig.pass(1_000);
        assertEquals(1, rig.given.size());
    }

    @Test
    void aCrashBeforeTheSaveMakesACaseAndGivesNothingAgain() {
        handOver();
        rig.settle();
        rig.restart().withAlice();
        assertEquals("DELIVERY_SAVE_UNKNOWN", doubt());
        assertEquals(1, rig.given.size());
    }

    @Test
    void aCrashAfterTheSaveConfirms() {
        handOver();
        rig.settle();
        rig.saveAlice();
        rig.restart().settle();
        assertEquals(List.of("ConfirmDelivery"), sent());
    }

    @Test
    void oneThatComesForAPlayerWhoIsNotHereEndsTheClaim() {
        rig.restart();
        handOver();
        assertReleased();
        assertEquals(
                List.of("ReleasePlayer", "ReleaseDelivery"),
                rig.names(ReleasePlayer.class, ReleaseDelivery.class));
    }

    @Test
    void anotherRealmsIsReleased() {
        rig.notice(Worker.MAILBOX, ALICE, rig.handover("d1").setRealm("lobby").build());
        assertReleased();
    }

    @Test
    void isReleasedIfItsLeaseEndsWhileTheGameLags() {
        handOver();
        rig.step();
        rig.nowMs += rig.options.leaseMs;
        assertReleased();
    }

    @Test
    void isReleasedIfARetiredRegionDropsTheTask() {
        handOver();
        rig.step();
        rig.gameTasks.clear();
        rig.client.playerQuit(ALICE);
        assertReleased();
    }

    @Test
    void aTaskThatOutlivesItsReleaseGivesNothing() {
        handOver();
        rig.step();
        rig.client.playerQuit(ALICE);
        rig.step();
        rig.client.playerLoaded(ALICE, "Alice");
        assertReleased();
    }

    @Test
    void isReleasedIfTheExecutorRefuses() {
        rig.executorRefuses = true;
        handOver();
        assertReleased();
    }

    @Test
    void aGiveThatThrowsMakesACase() {
        rig.giveFails = true;
        handOver();
        rig.settle();
        assertEquals("CANNOT_GIVE", doubt());
    }

    @Test
    void aSaveOfAReloadedInventoryCannotConfirmIt() {
        handOver();
        rig.settle();
        rig.client.playerLoaded(ALICE, "Alice");
        rig.saveAlice();
        assertEquals("DELIVERY_SAVE_UNKNOWN", doubt());
    }

    @Test
    void oneThatIsReadAgainAfterItHasEndedIsNotGivenAgain() {
        rig.publish(Worker.MAILBOX, Rig.about(ALICE).setSequence(1), rig.handover("d1").build());
        rig.settle();
        rig.saveAlice();
        rig.publish(
                Worker.MAILBOX,
                Rig.about(ALICE).setSequence(2),
                HandoverAnswer.newBuilder().setDeliveryId("d1").setHandover(1).build());
        rig.publish(Worker.MAILBOX, Rig.about(ALICE).setSequence(1), rig.handover("d1").build());
        rig.settle();
        assertEquals(1, rig.given.size());
    }

    @Test
    void aResultThatDoesNotDecodeIsSkipped() {
        rig.publish(Worker.MAILBOX, new byte[] {-1, -1});
        handOver();
        rig.settle();
        assertEquals(1, rig.given.size());
    }
}
