package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.BossOrder;
import lootworks.v1.BossOrderWaiting;
import lootworks.v1.FinishBossOrder;
import lootworks.v1.SpawnBoss;
import lootworks.v1.TakeBossOrder;
import org.junit.jupiter.api.Test;

class BossOrdersTest {
    private static final BossOrder ORDER =
            BossOrder.newBuilder().setNumber(7).addConsoleCommands("say won").build();

    private final Rig rig = new Rig().restart();
    private final List<BossOrder> carriedOut = new ArrayList<>();
    private final CompletableFuture<Void> done = new CompletableFuture<>();

    private void takeOrders() {
        rig.client
                .bosses()
                .takeOrders(
                        rig.executor(),
                        order -> {
                            carriedOut.add(order);
                            return done;
                        });
        rig.settle();
    }

    private TakeBossOrder remindAndAnswer(BossOrder order) {
        rig.notice(Worker.BOSS, "raid", BossOrderWaiting.getDefaultInstance());
        rig.settle();
        Packet take = rig.last(TakeBossOrder.class);
        rig.answer(take, order);
        rig.answer(rig.last(TakeBossOrder.class), BossOrder.getDefaultInstance());
        return (TakeBossOrder) take.body();
    }

    private boolean spawnTakesOrders(String encounter) {
        rig.client.bosses().spawn(encounter, SpawnBoss.getDefaultInstance());
        rig.settle();
        return ((SpawnBoss) rig.last(SpawnBoss.class).body()).getTakesOrders();
    }

    @Test
    void onlyAServerThatCarriesOutOrdersSaysThatItTakesThem() {
        assertFalse(spawnTakesOrders("first"));
        takeOrders();
        assertTrue(spawnTakesOrders("second"));
    }

    @Test
    void anOrderIsCarriedOutOnceAndFinishedOnlyWhenTheGameIsDone() {
        takeOrders();
        assertEquals(0, remindAndAnswer(ORDER).getAfter());
        assertEquals(7, remindAndAnswer(ORDER).getAfter());
        assertEquals(List.of(ORDER), carriedOut);
        assertEquals(List.of(), rig.bodies(FinishBossOrder.class));
        assertEquals(List.of(), rig.notices);
        done.complete(null);
        rig.settle();
        assertEquals(7, rig.bodies(FinishBossOrder.class).get(0).getNumber());
    }

    @Test
    void aFinishOutlastsACrashAndTheNextRunHasAnotherName() {
        takeOrders();
        done.complete(null);
        String run = remindAndAnswer(ORDER).getRun();
        rig.restart();
        takeOrders();
        rig.answer(rig.last(FinishBossOrder.class), null);
        assertNotEquals(run, remindAndAnswer(BossOrder.getDefaultInstance()).getRun());
    }

    @Test
    void anOrderThatFailsIsNeitherFinishedNorTriedAgain() {
        takeOrders();
        done.completeExceptionally(new IllegalStateException("This failure is part of a test."));
        remindAndAnswer(ORDER);
        remindAndAnswer(ORDER);
        assertEquals(List.of(ORDER), carriedOut);
        assertEquals(List.of(), rig.bodies(FinishBossOrder.class));
    }
}
