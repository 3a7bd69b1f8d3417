package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.ChallengeEnding;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ChallengesTest {
    private static final EndChallenge LOST =
            EndChallenge.newBuilder()
                    .setChallengeId("c1")
                    .setEnding(ChallengeEnding.CHALLENGE_ENDING_LOST)
                    .build();

    private final Rig rig = new Rig().restart().withAlice();

    @BeforeEach
    void attempt() {
        Command attempt = Command.request(ALICE, AttemptEnchant.getDefaultInstance());
        rig.client.send(attempt, EnchantReport.class);
        rig.settle();
    }

    private void answerWithAChallenge() {
        rig.settle();
        rig.answer(
                rig.last(AttemptEnchant.class),
                EnchantReport.newBuilder()
                        .setOutcome(EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE)
                        .setChallengeId("c1")
                        .build());
    }

    private void quit() {
        rig.client.playerQuit(ALICE);
        rig.settle();
    }

    @Test
    void quittingLosesTheChallenge() {
        answerWithAChallenge();
        assertEquals(List.of(), rig.bodies(EndChallenge.class));
        quit();
        assertEquals(List.of(LOST), rig.bodies(EndChallenge.class));
    }

    @Test
    void aChallengeThatArrivesAfterThePlayerLeftIsLost() {
        quit();
        answerWithAChallenge();
        assertEquals(List.of(LOST), rig.bodies(EndChallenge.class));
    }

    @Test
    void aChallengeThatTheGameEndedIsNotEndedAgain() {
        answerWithAChallenge();
        EndChallenge won = LOST.toBuilder().setEnding(ChallengeEnding.CHALLENGE_ENDING_WON).build();
        rig.client.enchanting().endChallenge(ALICE, won);
        quit();
        rig.answer(rig.last(EndChallenge.class), null);
        assertEquals(List.of(won), rig.bodies(EndChallenge.class));
    }

    @Test
    void aCrashOfTheServerIsNoLoss() {
        rig.restart();
        answerWithAChallenge();
        assertEquals(List.of(), rig.bodies(EndChallenge.class));
    }
}
