package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Set;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Place;
import lootworks.plugin.world.Effect;
import lootworks.v1.ActivateSkill;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AssassinTest extends SkillRig {
    /** Ana stands five blocks to the north of the mob, and a yaw of 0 faces south. */
    @ParameterizedTest
    @CsvSource({"0, 1.5", "59, 1.5", "-59, 1.5", "61, 1", "180, 1", "720, 1.5"})
    void backstabNeedsTheVictimToFaceAway(float yaw, double factor) {
        learn("Backstab", 5);
        mob.place = new Place("world", 0.5, 64, 5.5, yaw, 0);
        assertEquals(factor, skills.fighting().meleeFactor(ana, mob), CLOSE);
    }

    @ParameterizedTest
    @CsvSource({"0.249, 1.7", "0.25, 1"})
    void criticalStrikeHasItsChance(double dice, double factor) {
        learn("CriticalStrike", 10);
        world.dice = dice;
        assertEquals(factor, skills.fighting().meleeFactor(ana, mob), CLOSE);
    }

    @Test
    void poisonBladeNeedsABladeAndItsChance() {
        learn("PoisonBlade", 8);
        world.dice = 0.239;
        skills.fighting().meleeLanded(ana, mob);
        ana.inventory.put(0, FakeItem.of("IRON_AXE"));
        world.dice = 0.241;
        skills.fighting().meleeLanded(ana, mob);
        assertEquals(List.of(), mob.effects());
        world.dice = 0.239;
        skills.fighting().meleeLanded(ana, mob);
        assertEquals(List.of(new Effect("POISON", 1, 140)), mob.effects());
    }

    private void aimAndStep() {
        learn("ShadowStep", 1);
        mob.place = new Place("world", 0.5, 64, 5.7, 180, 0);
        body.aimedAt = mob;
        ana.type("s shadowstep");
    }

    @Test
    void shadowStepLandsBehindTheTargetFacingIt() {
        aimAndStep();
        answer(used());
        assertEquals(new Place("world", 0.5, 64, 7.5, 180, 0), ana.place);
        assertEquals(
                List.of(new Effect("INVISIBILITY", 0, 40), new Effect("SPEED", 0, 60)),
                body.effects());
    }

    @ParameterizedTest
    @CsvSource({"64, 7, LAVA", "63, 7, MAGMA_BLOCK", "65, 7, STONE", "65, 6, STONE"})
    void shadowStepRefusesDangerAndWalls(int y, int z, String material) {
        world.blocks.put(new BlockPos("world", 0, y, z), material);
        aimAndStep();
        assertEquals("There is no safe place behind the target.", lastLine(ana));
        assertEquals(List.of(), cluster.sent(ActivateSkill.class));
    }

    @Test
    void shadowStepDoesNotFollowATargetThatHasMovedOutOfRange() {
        Place start = ana.place;
        aimAndStep();
        mob.place = new Place("world", 500.5, 64, 5.5);
        answer(used());
        assertEquals(start, ana.place);
        assertEquals(List.of(), body.effects());
        assertCancelled();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stealthEndsAtAnAttackOrAHurt(boolean attacks) {
        learn("Stealth", 2);
        use("stealth");
        assertEquals(
                List.of(new Effect("INVISIBILITY", 0, 280), new Effect("SPEED", 0, 100)),
                body.effects());
        if (attacks) {
            skills.fighting().attacked(ana);
        } else {
            skills.fighting().hurtFactor(ana, Set.of(), 1);
        }
        assertEquals(List.of(), body.effects());
    }

    @Test
    void theEndOfStealthLeavesPotionsThatThePlayerDrank() {
        learn("Stealth", 2);
        body.addEffect(new Effect("SPEED", 0, 60));
        use("stealth");
        body.age(20);
        body.addEffect(new Effect("INVISIBILITY", 0, 3600));
        skills.fighting().attacked(ana);
        assertEquals(
                Set.of(new Effect("INVISIBILITY", 0, 3600), new Effect("SPEED", 0, 40)),
                Set.copyOf(body.effects()));
    }
}
