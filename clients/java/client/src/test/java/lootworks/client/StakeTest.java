package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static lootworks.client.Rig.SWORD;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.Good;
import lootworks.v1.OpenCase;
import lootworks.v1.RepairItem;
import lootworks.v1.Stake;
import lootworks.v1.UpgradeSkill;
import lootworks.v1.WorkshopCommand;
import lootworks.v1.WorkshopItem;
import org.junit.jupiter.api.Test;

class StakeTest {
    private final Rig rig = new Rig().restart().withAlice();
    private final List<String> taken = new ArrayList<>();

    private CompletableFuture<Reply<WorkshopItem>> repair(Offer.Taker taker) {
        return rig.client.workshop().repair(ALICE, Offer.ofItems(List.of(SWORD), taker));
    }

    private CompletableFuture<Reply<WorkshopItem>> repairAndTake() {
        CompletableFuture<Reply<WorkshopItem>> reply = repair(taken::add);
        rig.settle();
        return reply;
    }

    private List<String> sent() {
        return rig.names(RepairItem.class, OpenCase.class);
    }

    @Test
    void isTakenOnlyOnceTheJournalHasIt() {
        rig.diskFails = true;
        repairAndTake();
        assertEquals(List.of(), taken);
        assertTrue(rig.client.status().problem().orElseThrow().contains("No space left"));
        rig.diskFails = false;
        rig.pass(1_000);
        assertEquals(1, taken.size());
        assertEquals(Optional.empty(), rig.client.status().problem());
    }

    @Test
    void isSentOnlyOnceItIsSaved() {
        CompletableFuture<Reply<WorkshopItem>> reply = repairAndTake();
        assertEquals(List.of(ALICE), rig.savesWanted);
        assertEquals(List.of(), sent());
        rig.saveAlice();
        Packet request = rig.last(RepairItem.class);
        assertEquals(
                List.of(SWORD), ((WorkshopCommand) request.envelope()).getStake().getItemsList());
        assertEquals(taken, List.of(request.header().getRequestId()));
        rig.answer(request, WorkshopItem.newBuilder().setRepaired(7).build());
        assertEquals(7, reply.getNow(null).body().getRepaired());
    }

    @Test
    void aSaveCapturedBeforeTheTakingDoesNotCount() {
        Save early = rig.client.playerSaving(ALICE);
        repairAndTake();
        early.done();
        rig.client.playerSaving(UUID.randomUUID()).done();
        rig.pass(3_000);
        assertEquals(List.of(), sent());
        assertEquals(List.of(ALICE, ALICE), rig.savesWanted);
    }

    @Test
    void aCrashBeforeTheSaveMakesOneCaseThatNoRefusalEnds() {
        repairAndTake();
        rig.restart().pass(Duration.ofDays(30).toMillis());
        Packet open = rig.last(OpenCase.class);
        assertEquals(List.of("OpenCase"), sent());
        assertEquals(taken.get(0), ((OpenCase) open.body()).getRequestId());
        assertEquals(SWORD, ((OpenCase) open.body()).getGoods(0).getItem());
        assertEquals(rig.nowMs, open.header().getIssuedAtMs());

        rig.refuse(open, "FROM_THE_FUTURE");
        rig.pass(3_000);
        assertEquals(
                open.header().getRequestId(),
                rig.packets(OpenCase.class).get(1).header().getRequestId());
        rig.answer(open, null);
        rig.pass(500);
        rig.restart().settle();
        assertEquals(List.of(), sent());
    }

    @Test
    void aCrashAfterTheSaveResendsTheSameRequest() {
        repairAndTake();
        rig.saveAlice();
        Packet first = rig.last(RepairItem.class);
        rig.restart().settle();
        assertEquals(List.of(first), rig.packets(RepairItem.class));
        assertEquals(List.of("RepairItem"), sent());
        rig.answer(first, WorkshopItem.getDefaultInstance());
        assertEquals(taken.get(0), rig.recovered.get(0).header().getRequestId());
    }

    @Test
    void isNeverSentWhileTheJournalStillCallsItACase() {
        repairAndTake();
        rig.diskFails = true;
        rig.saveAlice();
        assertEquals(List.of(), sent());
        rig.diskFails = false;
        rig.restart().settle();
        assertEquals(List.of("OpenCase"), sent());
    }

    @Test
    void oneThatThePlayerNoLongerHasLeavesNothingBehind() {
        CompletableFuture<Reply<WorkshopItem>> reply = repair(id -> false);
        rig.settle();
        assertEquals("STAKE_NOT_TAKEN", reply.getNow(null).code());
        assertEquals(Reply.Outcome.NOT_SENT, reply.getNow(null).outcome());
        rig.pass(500);
        rig.restart().settle();
        assertEquals(List.of(), sent());
    }

    @Test
    void isNotTakenFromAPlayerWhoHasLeft() {
        CompletableFuture<Reply<WorkshopItem>> before = repair(taken::add);
        rig.step();
        rig.client.playerQuit(ALICE);
        rig.runGame();
        CompletableFuture<Reply<WorkshopItem>> after = repairAndTake();
        assertEquals("STAKE_NOT_TAKEN", before.getNow(null).code());
        assertEquals("STAKE_NOT_TAKEN", after.getNow(null).code());
        assertEquals(List.of(), taken);
    }

    @Test
    void aTakerThatThrowsMakesACase() {
        CompletableFuture<Reply<WorkshopItem>> reply =
                repair(
                        id -> {
                            throw new IllegalStateException("This failure is part of a test.");
                        });
        rig.settle();
        assertEquals(Reply.Outcome.UNKNOWN, reply.getNow(null).outcome());
        assertEquals(List.of("OpenCase"), sent());
    }

    @Test
    void theLastSaveOfAPlayerWhoLeftSendsIt() {
        repairAndTake();
        rig.client.playerQuit(ALICE);
        Save last = rig.client.playerSaving(ALICE);
        rig.pass(3_000);
        rig.pass(60_000);
        last.done();
        rig.pass(0);
        rig.pass(rig.options.leaseMs);
        assertEquals(Set.of("RepairItem"), Set.copyOf(sent()));
    }

    @Test
    void aLastSaveThatNeverComesMakesACase() {
        CompletableFuture<Reply<WorkshopItem>> reply = repairAndTake();
        rig.client.playerQuit(ALICE);
        rig.pass(3_000);
        rig.pass(rig.options.leaseMs);
        assertEquals(List.of("OpenCase"), sent());
        assertEquals("STAKE_SAVE_UNKNOWN", reply.getNow(null).code());
    }

    @Test
    void aSaveOfAReloadedInventoryCannotVouchForIt() {
        repairAndTake();
        rig.client.playerQuit(ALICE);
        rig.client.playerLoaded(ALICE, "Alice");
        rig.saveAlice();
        assertEquals(List.of("OpenCase"), sent());
    }

    @Test
    void aCaseHasTheStakesXpAndMoney() {
        Stake stake = Stake.newBuilder().setXpPoints(30).setMoney(500).build();
        rig.client
                .enchanting()
                .attempt(ALICE, AttemptEnchant.getDefaultInstance(), new Offer(stake, taken::add));
        rig.settle();
        rig.restart().settle();
        assertEquals(
                List.of(
                        Good.newBuilder().setXpPoints(30).build(),
                        Good.newBuilder().setMoney(500).build()),
                rig.bodies(OpenCase.class).get(0).getGoodsList());
    }

    @Test
    void anEmptyOneNeedsNoSave() {
        rig.client
                .skills()
                .upgrade(ALICE, UpgradeSkill.getDefaultInstance(), Offer.ofXp(0, taken::add));
        rig.settle();
        assertEquals(1, rig.packets(UpgradeSkill.class).size());
    }

    @Test
    void isNotTakenAfterAStop() {
        CompletableFuture<Reply<WorkshopItem>> reply = repair(taken::add);
        rig.step();
        rig.client.engine.stop(true);
        rig.runGame();
        assertEquals("STAKE_NOT_TAKEN", reply.getNow(null).code());
        rig.restart().settle();
        assertEquals(List.of(), taken);
        assertEquals(List.of(), sent());
    }
}
