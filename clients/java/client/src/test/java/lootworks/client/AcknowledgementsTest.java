package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.UUID;
import lootworks.v1.AcknowledgeRequests;
import lootworks.v1.RepairItem;
import lootworks.v1.SpendFragments;
import org.junit.jupiter.api.Test;

class AcknowledgementsTest {
    private static final long EVERY_MS = 5_000;
    private static final SpendFragments SPEND =
            SpendFragments.newBuilder().setThousandths(1).build();

    private final Rig rig = new Rig().restart().withAlice();

    private void submit(Command command) {
        var unused = rig.client.engine.intake.send(command, "", Object.class);
    }

    private Packet spend() {
        submit(Command.request(UUID.randomUUID(), SPEND));
        rig.settle();
        return rig.last(SpendFragments.class);
    }

    private void stake(boolean taken) {
        var unused =
                rig.client
                        .workshop()
                        .repair(Rig.ALICE, Offer.ofItems(List.of(Rig.SWORD), id -> taken));
        rig.settle();
    }

    private void decide(Packet request) {
        rig.publish(request.worker(), Rig.answering(request).setAcknowledgeTo("$p3"), null);
        rig.settle();
    }

    private AcknowledgeRequests acknowledged() {
        rig.pass(EVERY_MS);
        return (AcknowledgeRequests) rig.last(AcknowledgeRequests.class).body();
    }

    @Test
    void anAnsweredRequestIsAcknowledgedOnceToThePartitionThatHasItsReceipt() {
        rig.wallSkewMs = 60_000;
        Packet request = spend();
        rig.wallSkewMs = 0;
        decide(request);
        AcknowledgeRequests body = acknowledged();
        assertEquals(request.header().getRequestId(), body.getSeries() + (body.getBelow() - 1));
        Packet sent = rig.last(AcknowledgeRequests.class);
        assertEquals(Worker.FRAGMENTS, sent.worker());
        assertEquals("$p3", sent.header().getSubject());
        assertEquals(request.header().getIssuedAtMs(), sent.header().getIssuedAtMs());
        rig.pass(10 * EVERY_MS);
        assertEquals(1, rig.packets(AcknowledgeRequests.class).size());
    }

    @Test
    void anAcknowledgementWaitsUntilTheProducerKnowsItsPartition() {
        Packet request = spend();
        decide(request);
        rig.pass(EVERY_MS);
        Packet sent = rig.last(AcknowledgeRequests.class);
        assertFalse(Partitions.canRoute(sent, 3));
        assertTrue(Partitions.canRoute(sent, 4));
        assertTrue(Partitions.canRoute(request, 3));
    }

    @Test
    void aWorkerThatNamesNoPartitionGetsNoAcknowledgement() {
        rig.answer(spend(), null);
        rig.pass(EVERY_MS);
        assertTrue(rig.packets(AcknowledgeRequests.class).isEmpty());
    }

    @Test
    void nothingIsAcknowledgedWhileTheJournalStillHasTheRequest() {
        Packet request = spend();
        rig.diskFails = true;
        decide(request);
        rig.pass(EVERY_MS);
        assertTrue(rig.packets(AcknowledgeRequests.class).isEmpty());
        rig.diskFails = false;
        assertEquals(2, acknowledged().getBelow());
    }

    @Test
    void anOpenRequestHoldsBackOnlyItsOwnWorker() {
        stake(true);
        Packet slow = spend();
        decide(spend());
        assertEquals(2, acknowledged().getBelow());
        decide(slow);
        assertEquals(4, acknowledged().getBelow());
    }

    @Test
    void aRequestThatHasNotReachedTheEngineIsNotPassed() {
        rig.client.engine.intake.pack(Command.request(Rig.ALICE, SPEND), "");
        decide(spend());
        assertEquals(1, acknowledged().getBelow());
    }

    @Test
    void aRequestThatIsNeverSentHoldsNothingBack() {
        submit(Command.request("not a subject", RepairItem.getDefaultInstance()));
        stake(false);
        stake(true);
        rig.saveAlice();
        decide(rig.last(RepairItem.class));
        assertEquals(4, acknowledged().getBelow());
        assertEquals(List.of(), acknowledged().getExceptList());
    }

    @Test
    void aStakeThatBecameACaseAndADeadLetterAreExceptions() {
        stake(true);
        rig.withAlice();
        Packet dead = spend();
        rig.publish(dead.worker(), Rig.answering(dead).setDeadLettered(true), null);
        decide(spend());
        assertEquals(4, acknowledged().getBelow());
        assertEquals(List.of(1L, 2L), acknowledged().getExceptList());
    }

    @Test
    void noAcknowledgementPassesAnExceptionThatDoesNotFitInTheList() {
        for (int i = 0; i < 1030; i++) {
            Packet dead = spend();
            rig.publish(dead.worker(), Rig.answering(dead).setDeadLettered(true), null);
        }
        decide(spend());
        assertEquals(1025, acknowledged().getBelow());
    }
}
