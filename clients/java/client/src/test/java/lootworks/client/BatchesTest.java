package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.IntStream;
import lootworks.v1.BlockBroken;
import lootworks.v1.BossHit;
import lootworks.v1.HitBoss;
import lootworks.v1.SpendFragments;
import org.junit.jupiter.api.Test;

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
        mine("STONE", 1);
        rig.settle();
        assertEquals(List.of(), blocks());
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
