package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.Message;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import lootworks.v1.CoinBalance;
import lootworks.v1.CratePlaceholders;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.FragmentsOutcome;
import lootworks.v1.GetCoins;
import lootworks.v1.GetCratePlaceholders;
import lootworks.v1.GetSkillLoadout;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillTriggered;
import lootworks.v1.SkillUsed;
import org.junit.jupiter.api.Test;

class CacheTest {
    private static final SkillEffect PARRY =
            SkillEffect.newBuilder()
                    .setSkill("Parry")
                    .setLevel(2)
                    .setCooldownMs(8_000)
                    .addAliases("block")
                    .build();
    private static final SkillLoadout LOADOUT = SkillLoadout.newBuilder().addEffects(PARRY).build();

    private final Rig rig = new Rig().restart().withAlice();
    private final Cache cache = rig.client.cache();

    private void hear(Worker worker, long sequence, Message body) {
        rig.publish(worker, Rig.about(ALICE).setSequence(sequence).setDecidedAtMs(50), body);
        rig.settle();
    }

    private boolean parry() {
        return rig.client
                .skills()
                .trigger(ALICE, SkillTriggered.newBuilder().setSkill("Parry").build())
                .isPresent();
    }

    @Test
    void anOlderResultNeverReplacesANewerOne() {
        assertEquals(Optional.empty(), cache.placeholder(ALICE, "fragments"));
        hear(Worker.FRAGMENTS, 8, FragmentsBalance.newBuilder().setThousandths(12_500).build());
        hear(Worker.FRAGMENTS, 7, FragmentsBalance.newBuilder().setThousandths(1).build());
        assertEquals(Optional.of("12.5"), cache.placeholder(ALICE, "fragments"));
        hear(
                Worker.FRAGMENTS,
                9,
                FragmentsEarned.newBuilder()
                        .setOutcome(FragmentsOutcome.FRAGMENTS_OUTCOME_PAID)
                        .setBalanceThousandths(100_000)
                        .build());
        assertEquals(Optional.of("100"), cache.placeholder(ALICE, "fragments"));
    }

    @Test
    void manyReadsOfAnOldValueAskOnceAndGetItMeanwhile() {
        rig.answer(rig.last(GetCoins.class), CoinBalance.newBuilder().setCoins(3).build());
        rig.pass(rig.options.cacheAgeMs);
        for (int i = 0; i < 100; i++) {
            assertEquals(Optional.of("3"), cache.placeholder(ALICE, "coins"));
        }
        rig.settle();
        assertEquals(2, rig.packets(GetCoins.class).size());
    }

    @Test
    void aCrateIsAskedForUnderTheSpellingThatTheWorkersUse() {
        cache.placeholder(ALICE, "crate_keys:\u0130ZM\u0130R");
        cache.placeholder(ALICE, "crate_keys:izmir");
        rig.settle();
        assertEquals(1, rig.packets(GetCratePlaceholders.class).size());
    }

    @Test
    void aCratesPlaceholdersAreAskedForAgainAfterAChange() {
        assertEquals(Optional.empty(), cache.placeholder(ALICE, "crate_keys:Vote"));
        rig.settle();
        Packet query = rig.last(GetCratePlaceholders.class);
        rig.publish(
                Worker.CRATES,
                Rig.answering(query).setCommand("get_crate_placeholders"),
                CratePlaceholders.newBuilder().setCrateKeys("2").build());
        rig.settle();
        assertEquals(Optional.of("2"), cache.placeholder(ALICE, "crate_keys:vote"));
        assertEquals(1, rig.packets(GetCratePlaceholders.class).size());
        hear(Worker.CRATES, 1, OpeningRefunded.getDefaultInstance());
        assertEquals(2, rig.packets(GetCratePlaceholders.class).size());
    }

    @Test
    void aNewConfigVersionFetchesTheLoadoutAgain() {
        rig.answer(rig.last(GetSkillLoadout.class), LOADOUT);
        assertEquals(Optional.of("2"), cache.placeholder(ALICE, "skill_level:BLOCK"));
        rig.publish(Worker.SKILLS, Rig.about(UUID.randomUUID()).setConfigVersion("new"), null);
        rig.settle();
        assertEquals(2, rig.packets(GetSkillLoadout.class).size());
    }

    @Test
    void aPassiveCannotFireTwiceBeforeTheClusterHearsOfIt() {
        assertFalse(parry());
        hear(Worker.SKILLS, 1, LOADOUT);
        assertTrue(parry());
        hear(Worker.SKILLS, 2, LOADOUT);
        assertFalse(parry());
        rig.pass(8_000);
        assertTrue(parry());
        rig.settle();
        assertEquals(2, rig.packets(SkillTriggered.class).size());
    }

    @Test
    void aCooldownFromAnotherServerCountsByTheClustersClock() {
        hear(Worker.SKILLS, 1, LOADOUT);
        hear(
                Worker.SKILLS,
                3,
                SkillUsed.newBuilder().setEffect(PARRY.toBuilder().setReadyAtMs(5_050)).build());
        hear(Worker.SKILLS, 2, LOADOUT);
        assertEquals(Duration.ofSeconds(5), cache.cooldown(ALICE, PARRY));
        hear(Worker.SKILLS, 4, LOADOUT);
        assertTrue(parry());
    }

    @Test
    void aPlayerWhoHasLeftIsNotKept() {
        rig.client.playerQuit(ALICE);
        hear(Worker.SKILLS, 1, LOADOUT);
        assertEquals(Optional.empty(), cache.loadout(ALICE));
    }
}
