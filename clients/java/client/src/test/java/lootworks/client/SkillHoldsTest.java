package lootworks.client;

import static lootworks.client.Rig.ALICE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import lootworks.v1.GetSkillLoadout;
import lootworks.v1.HoldSkills;
import lootworks.v1.ReleaseSkills;
import lootworks.v1.SkillCooldownLeft;
import lootworks.v1.SkillEffect;
import lootworks.v1.SkillLoadout;
import lootworks.v1.SkillMode;
import lootworks.v1.SkillTriggered;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SkillHoldsTest {
    private final Rig rig = new Rig().restart().withAlice();

    private static SkillLoadout loadout(String hold) {
        return SkillLoadout.newBuilder()
                .addEffects(
                        SkillEffect.newBuilder()
                                .setSkill("LastStand")
                                .setMode(SkillMode.SKILL_MODE_REPORTED)
                                .setCooldownMs(10_000))
                .setHold(hold)
                .setHoldLeaseMs(60_000)
                .build();
    }

    @BeforeEach
    void learnTheSkill() {
        rig.answer(rig.last(GetSkillLoadout.class), loadout(""));
    }

    private String grant() {
        Packet asked = rig.last(HoldSkills.class);
        String hold = ((HoldSkills) asked.body()).getHold();
        rig.answer(asked, loadout(hold));
        return hold;
    }

    private boolean fires() {
        SkillTriggered event = SkillTriggered.newBuilder().setSkill("LastStand").build();
        boolean fired = rig.client.skills().trigger(ALICE, event).isPresent();
        rig.settle();
        return fired;
    }

    @Test
    void aPassiveWithACooldownFiresOnlyUnderTheHold() {
        assertFalse(fires());
        grant();
        assertTrue(fires());
        assertFalse(fires());
    }

    @Test
    void aRepeatedAnswerArmsNothingUntilAFreshLoadoutComes() {
        Packet asked = rig.last(HoldSkills.class);
        SkillLoadout held = loadout(((HoldSkills) asked.body()).getHold());
        rig.publish(Worker.SKILLS, Rig.answering(asked).setRepeated(true), held);
        rig.settle();
        assertFalse(fires());
        rig.answer(rig.last(GetSkillLoadout.class), held);
        assertTrue(fires());
    }

    @Test
    void aServerThatIsCutOffStopsFiringWhenItsLeaseEnds() {
        String hold = grant();
        rig.pass(20_000);
        rig.answer(rig.last(GetSkillLoadout.class), loadout(hold));
        rig.pass(49_000);
        assertTrue(fires());
        rig.pass(11_000);
        assertFalse(fires());
    }

    @Test
    void aQuitReleasesTheHoldWithTheCooldownOfAReportThatWasLost() {
        String hold = grant();
        assertTrue(fires());
        rig.pass(4_000);
        rig.client.playerQuit(ALICE);
        rig.settle();
        SkillCooldownLeft left =
                SkillCooldownLeft.newBuilder().setSkill("LastStand").setLeftMs(6_000).build();
        assertEquals(
                List.of(ReleaseSkills.newBuilder().setHold(hold).addCooldowns(left).build()),
                rig.bodies(ReleaseSkills.class));
    }

    @Test
    void aHoldThatAnotherServerTookIsTakenBackOnlyWhenThePlayerActsHere() {
        String hold = grant();
        rig.notice(Worker.SKILLS, ALICE, loadout("theirs"));
        rig.settle();
        rig.answer(rig.last(ReleaseSkills.class), loadout("theirs"));
        assertEquals(1, rig.bodies(HoldSkills.class).size());
        assertFalse(fires());
        assertNotEquals(hold, grant());
        assertTrue(fires());
    }
}
