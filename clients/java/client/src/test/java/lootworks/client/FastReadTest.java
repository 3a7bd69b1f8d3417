package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import lootworks.v1.GetFragments;
import lootworks.v1.SpendFragments;
import org.junit.jupiter.api.Test;

class FastReadTest {
    private final Rig rig = new Rig().restart();

    private List<Boolean> triesOfARead() {
        rig.client.fragments().balance(ALICE);
        rig.settle();
        rig.pass(Timers.FIRST_RETRY_MS);
        return rig.packets(GetFragments.class).stream()
                .map(packet -> packet.header().getFastRead())
                .toList();
    }

    @Test
    void onlyTheFirstTryOfAQueryIsAFastRead() {
        rig.hasAnswerTopics = true;
        assertEquals(List.of(true, false), triesOfARead());
        rig.client.fragments().spend(ALICE, SpendFragments.getDefaultInstance(), null);
        rig.settle();
        assertFalse(rig.last(SpendFragments.class).header().getFastRead());
    }

    @Test
    void noReadIsFastWhileTheAnswersAreNotRead() {
        assertEquals(List.of(false, false), triesOfARead());
    }
}
