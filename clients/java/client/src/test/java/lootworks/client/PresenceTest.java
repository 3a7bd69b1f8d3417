package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import lootworks.v1.CancelOpening;
import lootworks.v1.ClaimPlayer;
import lootworks.v1.Deposit;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.OpeningRefundCause;
import lootworks.v1.OpeningReserved;
import lootworks.v1.PlayerClaimEnded;
import lootworks.v1.PlayerClaimed;
import lootworks.v1.RefundServerOpenings;
import lootworks.v1.ReleasePlayer;
import lootworks.v1.ReleaseServer;
import lootworks.v1.ReserveOpening;
import org.junit.jupiter.api.Test;

class PresenceTest {
    private final Rig rig = new Rig().restart();

    private List<String> sent() {
        return rig.names(ClaimPlayer.class, ReleasePlayer.class);
    }

    private void reserve() {
        rig.client.crates().reserve(ALICE, ReserveOpening.newBuilder().setCrate("vote").build());
    }

    @Test
    void aClaimAndAReleaseAreEachResentUntilTheMailboxAgrees() {
        rig.client.playerLoaded(ALICE, "Al\0ice");
        rig.settle();
        rig.pass(3_000);
        rig.notice(Worker.MAILBOX, ALICE, PlayerClaimed.getDefaultInstance());
        rig.pass(60_000);
        rig.client.playerQuit(ALICE);
        rig.settle();
        rig.pass(3_000);
        assertFalse(rig.client.engine.isSettled());
        rig.notice(Worker.MAILBOX, ALICE, PlayerClaimEnded.getDefaultInstance());
        rig.pass(60_000);
        assertEquals(
                List.of("ClaimPlayer", "ClaimPlayer", "ReleasePlayer", "ReleasePlayer"), sent());
        assertEquals("", rig.bodies(ClaimPlayer.class).get(0).getName());
        assertTrue(rig.client.engine.isSettled());
    }

    @Test
    void aStartReleasesTheClaimsOfEarlierRunsAndNotItsOwn() {
        rig.withAlice().pass(60_000);
        String visit = rig.bodies(ClaimPlayer.class).get(0).getVisit().getId();
        assertTrue(visit.startsWith(rig.bodies(ReleaseServer.class).get(0).getCurrentVisits()));
        assertTrue(rig.bodies(ReleaseServer.class).size() > 1);
        rig.restart().settle();
        assertFalse(visit.startsWith(rig.bodies(ReleaseServer.class).get(0).getCurrentVisits()));
    }

    @Test
    void anotherRealmsBalanceIsNotShownHere() {
        rig.withAlice();
        for (String realm : List.of("", "skyblock")) {
            rig.publish(
                    Worker.FRAGMENTS,
                    Rig.about(ALICE).setRealm(realm),
                    FragmentsBalance.newBuilder().setThousandths(realm.length() + 1L).build());
        }
        rig.settle();
        assertEquals(1L, rig.client.cache().fragmentThousandths(ALICE).orElseThrow());
    }

    @Test
    void aLostClaimIsTakenBackOnlyAfterAHopWouldHaveEnded() {
        rig.withAlice().sent.clear();
        rig.notice(Worker.MAILBOX, ALICE, PlayerClaimEnded.getDefaultInstance());
        rig.settle();
        rig.pass(2_999);
        assertEquals(List.of(), sent());
        rig.pass(1);
        assertEquals(List.of("ClaimPlayer"), sent());
    }

    @Test
    void nobodyIsClaimedWhileTheJournalCannotBeWritten() {
        rig.diskFails = true;
        rig.client.mailbox().deposit(ALICE, Deposit.getDefaultInstance(), null);
        rig.client.playerLoaded(ALICE, "Alice");
        rig.settle();
        assertEquals(List.of(), sent());
        rig.diskFails = false;
        rig.pass(1_000);
        assertEquals(List.of("ClaimPlayer"), sent());
    }

    @Test
    void aQuitCancelsAnOpeningAfterItsReserveIsAnswered() {
        rig.withAlice();
        reserve();
        rig.client.playerQuit(ALICE);
        rig.settle();
        assertEquals(List.of(), rig.packets(CancelOpening.class));
        rig.answer(rig.last(ReserveOpening.class), OpeningReserved.getDefaultInstance());
        assertEquals(
                OpeningRefundCause.OPENING_REFUND_CAUSE_DISCONNECT,
                rig.bodies(CancelOpening.class).get(0).getCause());
    }

    @Test
    void aQuitWithNoOpeningCancelsNothing() {
        rig.withAlice().client.playerQuit(ALICE);
        rig.settle();
        assertEquals(List.of(), rig.packets(CancelOpening.class));
    }

    @Test
    void aStartRefundsTheLastRunsOpeningsOnceItsRequestsAreAnswered() {
        reserve();
        rig.settle();
        rig.nowMs += 5_000;
        long startMs = rig.nowMs;
        rig.restart().pass(1_000);
        assertEquals(List.of(), rig.packets(RefundServerOpenings.class));
        rig.answer(rig.last(ReserveOpening.class), OpeningReserved.getDefaultInstance());
        rig.pass(1_000);
        rig.pass(rig.options.timeoutMs);
        rig.sent.clear();
        rig.pass(3_000);
        assertEquals(startMs, rig.last(RefundServerOpenings.class).header().getIssuedAtMs());
    }
}
