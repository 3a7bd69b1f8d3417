package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Worker;
import lootworks.plugin.platform.BlockPos;
import lootworks.v1.BossBlocks;
import lootworks.v1.BossHostOrders;
import lootworks.v1.BossOrder;
import lootworks.v1.BossOrderWaiting;
import lootworks.v1.FinishBossOrder;
import lootworks.v1.TakeBossOrder;
import org.junit.jupiter.api.Test;

class HostOrdersTest extends BossRig {
    private static BossBlocks.Builder blocks(String... states) {
        return BossBlocks.newBuilder()
                .setOrigin(Places.location(HOME))
                .addAllStates(List.of(states));
    }

    private void offer(BossOrder.Builder order) {
        cluster.always(
                TakeBossOrder.class,
                take ->
                        take.getAfter() == 0
                                ? order.setNumber(1).build()
                                : BossOrder.getDefaultInstance());
        cluster.notice(Worker.BOSS, "raid-1", BossOrderWaiting.getDefaultInstance());
        server.settle();
    }

    @Test
    void anOrdersCommandsRunOnceHoweverOftenItIsOffered() {
        BossOrder.Builder order = BossOrder.newBuilder().addConsoleCommands("say won");
        offer(order);
        offer(order);
        assertEquals(List.of("say won"), server.consoleCommands);
        assertEquals(List.of("raid-1"), subjects(FinishBossOrder.class));
    }

    @Test
    void blocksWaitForTheirChunkAndBadOnesAreLeftOut() {
        world.loading = new CompletableFuture<>();
        offer(
                BossOrder.newBuilder()
                        .setBlocks(
                                blocks(
                                        "0,0,6/minecraft:iron_bars",
                                        "1,2/minecraft:stone",
                                        "0,1,0/unknown",
                                        "-20.0,-1,0/minecraft:chest[facing=east]")));
        assertEquals(List.of(), subjects(FinishBossOrder.class));
        world.loading.complete(true);
        server.settle();
        assertEquals(
                Map.of(
                        new BlockPos("world", 0, 64, 10),
                        "minecraft:iron_bars",
                        new BlockPos("world", -20, 63, 4),
                        "minecraft:chest[facing=east]"),
                world.blocks);
        assertEquals(List.of("raid-1"), subjects(FinishBossOrder.class));
    }

    @Test
    void aNewPhasesBlocksDoNotOvertakeTheOldOnesRemoval() {
        spawn();
        CompletableFuture<Boolean> slow = new CompletableFuture<>();
        world.loading = slow;
        tell(
                update("HEALED")
                        .setOrders(BossHostOrders.newBuilder().addBlocks(blocks("0,0,0/air"))));
        world.loading = CompletableFuture.completedFuture(true);
        cluster.notice(Worker.BOSS, id, blocks("0,0,0/stone").build());
        server.settle();
        slow.complete(true);
        server.settle();
        assertEquals(Map.of(HOME.block(), "stone"), world.blocks);
    }
}
