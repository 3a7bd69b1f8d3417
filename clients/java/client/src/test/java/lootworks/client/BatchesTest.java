package lootworks.client;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;
import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Message;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import lootworks.v1.BlockBroken;
import lootworks.v1.BossHit;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.GetFragments;
import lootworks.v1.HitBoss;
import lootworks.v1.ReserveOpening;
import lootworks.v1.SpendFragments;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BatchesTest {
    private final Rig rig = new Rig().restart();

    private void mine(String material, int count) {
        assertTrue(
                rig.client
                        .fragments()
                        .blockBroken(
                                ALICE,
                                BlockBroken.newBuilder()
                                        .setMaterial(material)
                                        .setCount(count)
                                        .build()));
    }

    private List<String> blocks() {
        return rig.bodies(BlockBroken.class).stream()
                .map(block -> block.getMaterial() + " " + block.getCount())
                .toList();
    }

    @Test
    void aTicksEqualBlocksGoAsOneEventWithNoId() {
        mine("STONE", 0);
        mine("DIRT", 2);
        mine("STONE", 4_095);
        rig.settle();
        assertEquals(List.of(), blocks());
        mine("STONE", 1);
        rig.client.endOfTick();
        rig.pass(0);
        rig.pass(60_000);
        assertEquals(List.of("STONE 4096", "DIRT 2", "STONE 1"), blocks());
        assertEquals("", rig.last(BlockBroken.class).header().getRequestId());
    }

    @Test
    void aBatchGoesByItselfAfterATick() {
        mine("STONE", 1);
        rig.pass(50);
        assertEquals(List.of("STONE 1"), blocks());
    }

    @Test
    void aPurchaseDoesNotOvertakeWhatWasMinedBeforeIt() {
        mine("STONE", 1);
        rig.client.fragments().spend(ALICE, SpendFragments.getDefaultInstance(), null);
        rig.settle();
        assertEquals(
                List.of("BlockBroken", "SpendFragments"),
                rig.names(BlockBroken.class, SpendFragments.class));
    }

    /** Leaves Alice as one who keeps mining, with these blocks waiting for the window's end. */
    private void keepMining(int count) {
        mine("DIRT", 1);
        rig.pass(50);
        rig.sent.clear();
        for (int i = 0; i < count; i++) {
            mine("STONE", 1);
            rig.client.endOfTick();
            rig.pass(50);
        }
        assertEquals(List.of(), blocks());
    }

    @Test
    void aMinerWhoKeepsMiningSendsOnceAWindowAndAtOnceAfterAPause() {
        keepMining(20);
        rig.pass(rig.options.blockWindowMs);
        assertEquals(List.of("STONE 20"), blocks());
        rig.pass(rig.options.blockWindowMs);
        mine("STONE", 1);
        rig.pass(50);
        assertEquals(List.of("STONE 20", "STONE 1"), blocks());
    }

    @Test
    void waitingBlocksGoWhenThePlayerQuits() {
        keepMining(3);
        rig.client.playerQuit(ALICE);
        rig.settle();
        assertEquals(List.of("STONE 3"), blocks());
    }

    @Test
    void waitingBlocksGoWhenTheClientCloses() {
        keepMining(3);
        rig.client.close(Duration.ZERO);
        rig.step();
        assertEquals(List.of("STONE 3"), blocks());
    }

    @Test
    void waitingBlocksGoWithARequestThatMayCostFragments() {
        keepMining(3);
        rig.client.send(Command.request(ALICE, ReserveOpening.getDefaultInstance()), Message.class);
        rig.settle();
        assertEquals(List.of("STONE 3"), blocks());
    }

    @Test
    void noBlockWaitsPastTheEndOfABooster() {
        keepMining(3);
        rig.notice(
                Worker.FRAGMENTS,
                ALICE,
                FragmentsEarned.newBuilder().setBoostChangesInMs(1_500).build());
        rig.settle();
        rig.pass(500);
        assertEquals(List.of("STONE 3"), blocks());
        mine("STONE", 1);
        rig.pass(50);
        assertEquals(List.of("STONE 3", "STONE 1"), blocks());
    }

    @Test
    void aCountThatTheWorkerRefusesTakesNoOtherBlocksAlong() {
        keepMining(3);
        mine("STONE", -1);
        mine("STONE", 2);
        rig.pass(rig.options.blockWindowMs);
        assertEquals(List.of("STONE 3", "STONE -1", "STONE 2"), blocks());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void everyBlockIsSentOnceAndBeforeThePlayersNextCommand(long seed) {
        Random random = new Random(seed);
        Map<String, Integer> mined = new HashMap<>();
        for (int i = 0; i < 300; i++) {
            String material = "M" + random.nextInt(80);
            int count = 1 + (random.nextInt(8) == 0 ? random.nextInt(4_096) : 0);
            mine(material, count);
            mined.merge(material, count, Integer::sum);
            rig.pass(random.nextInt(10) == 0 ? random.nextInt(4_000) : 0);
            if (i % 100 == 99) {
                rig.client.fragments().balance(ALICE);
                rig.settle();
                assertEquals(
                        mined,
                        rig.bodies(BlockBroken.class).stream()
                                .collect(
                                        groupingBy(
                                                BlockBroken::getMaterial,
                                                summingInt(BlockBroken::getCount))));
                assertTrue(rig.sent.get(rig.sent.size() - 1).body() instanceof GetFragments);
                rig.answer(rig.last(GetFragments.class), null);
            }
        }
        assertTrue(rig.bodies(BlockBroken.class).stream().allMatch(b -> b.getCount() <= 4_096));
    }

    @Test
    void hitsKeepTheirOrderInBatchesOfAThousand() {
        for (int i = 0; i < 1_001; i++) {
            rig.client
                    .bosses()
                    .hit(
                            "raid",
                            HitBoss.newBuilder()
                                    .addHits(BossHit.newBuilder().setDamage(i))
                                    .build());
        }
        rig.pass(50);
        List<HitBoss> batches = rig.bodies(HitBoss.class);
        assertEquals(List.of(1_000, 1), batches.stream().map(HitBoss::getHitsCount).toList());
        assertEquals(
                IntStream.range(0, 1_001).boxed().toList(),
                batches.stream()
                        .flatMap(batch -> batch.getHitsList().stream())
                        .map(hit -> (int) hit.getDamage())
                        .toList());
    }
}
