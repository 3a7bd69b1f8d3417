package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import lootworks.v1.BlockBroken;
import lootworks.v1.CoinBalance;
import lootworks.v1.GetCoins;
import lootworks.v1.GiveCoins;
import lootworks.v1.ListCrates;
import lootworks.v1.PartitionState;
import lootworks.v1.SetCoins;
import lootworks.v1.SetPause;
import lootworks.v1.TakeCoins;
import org.junit.jupiter.api.Test;

class RequestTest {
    private static final GiveCoins GIFT = GiveCoins.newBuilder().setAmount(5).build();
    private static final BlockBroken STONE = BlockBroken.newBuilder().setMaterial("STONE").build();

    private final Rig rig = new Rig().restart();

    private CompletableFuture<Reply<CoinBalance>> give(String id) {
        return rig.client.enchanting().giveCoins(ALICE, GIFT, id);
    }

    @Test
    void aFutureCompletesOnTheGamesExecutorAlone() {
        CompletableFuture<Reply<CoinBalance>> reply = give(null);
        rig.settle();
        rig.publish(
                Worker.ENCHANT,
                Rig.answering(rig.last(GiveCoins.class)),
                CoinBalance.newBuilder().setCoins(5).build());
        rig.step();
        assertFalse(reply.isDone());
        rig.runGame();
        assertEquals(5, reply.getNow(null).body().getCoins());
    }

    @Test
    void aRefusalIsAReplyWithNoBody() {
        CompletableFuture<Reply<CoinBalance>> reply = give(null);
        rig.settle();
        rig.refuse(rig.last(GiveCoins.class), "OVERFLOW");
        assertEquals(Reply.Outcome.REFUSED, reply.getNow(null).outcome());
        assertTrue(
                assertThrows(IllegalStateException.class, reply.getNow(null)::body)
                        .getMessage()
                        .contains("OVERFLOW"));
    }

    @Test
    void aRequestIsResentUnchangedWithBackOffWhateverTheWallClockDoes() {
        CompletableFuture<Reply<CoinBalance>> reply = give(null);
        rig.settle();
        rig.wallSkewMs = -500_000;
        int count = 1;
        for (long waitMs : new long[] {3_000, 6_000, 12_000, 24_000, 30_000, 30_000}) {
            rig.pass(waitMs - 1);
            assertEquals(count, rig.packets(GiveCoins.class).size());
            rig.pass(1);
            assertEquals(++count, rig.packets(GiveCoins.class).size());
        }
        assertEquals(1, Set.copyOf(rig.packets(GiveCoins.class)).size());
        assertFalse(reply.isDone());
        assertEquals(List.of(ALICE.toString()), rig.slow);
    }

    @Test
    void aQueryTimesOutAndIsThenForgotten() {
        CompletableFuture<Reply<CoinBalance>> reply = rig.client.enchanting().coins(ALICE);
        rig.settle();
        rig.pass(rig.options.timeoutMs);
        assertEquals("TIMED_OUT", reply.getNow(null).code());
        rig.sent.clear();
        rig.pass(60_000);
        assertEquals(List.of(), rig.packets(GetCoins.class));
    }

    @Test
    void aRequestHoldsUpOnlyItsOwnWorkerAndSubject() {
        give(null);
        rig.client.enchanting().coins(ALICE);
        rig.client.enchanting().setCoins(ALICE, SetCoins.getDefaultInstance(), null);
        rig.client.enchanting().takeCoins(UUID.randomUUID(), TakeCoins.getDefaultInstance(), null);
        rig.client.crates().list(ALICE);
        rig.settle();
        assertEquals(
                List.of("TakeCoins", "ListCrates"),
                rig.names(GetCoins.class, SetCoins.class, TakeCoins.class, ListCrates.class));
        rig.answer(rig.last(GiveCoins.class), CoinBalance.getDefaultInstance());
        assertEquals(List.of("GetCoins", "SetCoins"), rig.names(GetCoins.class, SetCoins.class));
    }

    @Test
    void idsDifferAcrossRestartsEvenIfTheClockGoesBackOrTheJournalIsLost() {
        Set<String> ids = new HashSet<>();
        for (Runnable between :
                List.<Runnable>of(
                        () -> {},
                        () -> rig.wallSkewMs = -5,
                        () -> {
                            rig.file = new byte[0];
                            rig.wallSkewMs = 1_000;
                        })) {
            between.run();
            rig.restart().client.crates().list(ALICE);
            rig.settle();
            assertTrue(ids.add(rig.last(ListCrates.class).header().getRequestId()));
        }
    }

    @Test
    void aShopsRetrySharesTheFirstAnswerAlsoAfterARestart() {
        give("order-1");
        rig.settle();
        rig.restart();
        CompletableFuture<Reply<CoinBalance>> retry = give("order-1");
        CompletableFuture<Reply<CoinBalance>> other =
                rig.client
                        .enchanting()
                        .giveCoins(ALICE, GIFT.toBuilder().setAmount(6).build(), "order-1");
        rig.settle();
        rig.answer(rig.last(GiveCoins.class), CoinBalance.getDefaultInstance());
        assertTrue(retry.getNow(null).applied());
        assertEquals("ID_IN_USE", other.getNow(null).code());
        assertEquals(1, rig.packets(GiveCoins.class).size());
    }

    @Test
    void aLateAnswerToOneLineOfAnOrderDoesNotFinishTheNext() {
        give("order-1");
        rig.settle();
        Packet coins = rig.last(GiveCoins.class);
        rig.answer(coins, CoinBalance.getDefaultInstance());
        CompletableFuture<Reply<CoinBalance>> next =
                rig.client
                        .enchanting()
                        .giveCoins(ALICE, GIFT.toBuilder().setAmount(6).build(), "order-1");
        rig.settle();
        rig.answer(coins, CoinBalance.getDefaultInstance());
        assertFalse(next.isDone());
        rig.refuse(rig.last(GiveCoins.class), "ID_REUSED");
        assertEquals("ID_REUSED", next.getNow(null).code());
    }

    @Test
    void theQueueIsBoundedAndEventsGetHalfOfIt() {
        rig.options.queueLimit(10);
        rig.kafkaIsAway = true;
        // With these two missing, the client has no command of its own in the queue.
        rig.missing.addAll(List.of(Worker.CRATES, Worker.MAILBOX));
        rig.restart();
        rig.missing.remove(Worker.MAILBOX);
        assertEquals(
                5,
                IntStream.range(0, 20)
                        .filter(i -> rig.client.fragments().blockBroken(UUID.randomUUID(), STONE))
                        .count());
        rig.pass(50);
        List<CompletableFuture<Reply<CoinBalance>>> replies =
                IntStream.range(0, 6).mapToObj(i -> give(null)).toList();
        rig.settle();
        assertFalse(replies.get(4).isDone());
        assertEquals("QUEUE_FULL", replies.get(5).getNow(null).code());
        assertEquals(new Lootworks.Status(10, 15, Optional.empty()), rig.client.status());

        rig.kafkaIsAway = false;
        rig.settle();
        assertEquals(5, rig.packets(BlockBroken.class).size());
        IntStream.range(0, 5)
                .forEach(
                        i ->
                                rig.answer(
                                        rig.last(GiveCoins.class),
                                        CoinBalance.getDefaultInstance()));
        assertEquals(0, rig.client.status().waiting());
    }

    @Test
    void aWorkerWithNoTopicsTakesNoStake() {
        rig.missing.add(Worker.WORKSHOP);
        rig.withAlice();
        Offer offer = Offer.ofItems(List.of(Rig.SWORD), id -> fail("It was taken."));
        assertEquals("NO_WORKER", rig.client.workshop().repair(ALICE, offer).getNow(null).code());
    }

    @Test
    void aStopAnswersWhoeverWaitsAndKeepsTheRequest() {
        CompletableFuture<Reply<CoinBalance>> reply = give(null);
        rig.client.engine.stop(true);
        rig.runGame();
        assertEquals("STOPPED", reply.getNow(null).code());
        assertEquals("CLOSED", give(null).getNow(null).code());
        rig.restart().settle();
        assertEquals(List.of(GIFT), rig.bodies(GiveCoins.class));
    }

    @Test
    void aCommandThatEveryWorkerTakesMustNameOne() {
        Command pause = Command.request("$p0", SetPause.newBuilder().setPaused(true).build());
        assertThrows(
                IllegalArgumentException.class, () -> rig.client.send(pause, PartitionState.class));
        rig.client.actingFor("admin").send(pause.to(Worker.BOSS), PartitionState.class);
        rig.settle();
        assertEquals(Worker.BOSS, rig.last(SetPause.class).worker());
        assertEquals("admin", rig.last(SetPause.class).header().getActor());
    }
}
