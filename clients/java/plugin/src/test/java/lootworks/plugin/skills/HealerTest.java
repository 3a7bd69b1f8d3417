package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.List;
import java.util.Map;
import java.util.Set;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.world.Effect;
import lootworks.v1.ActivateSkill;
import lootworks.v1.PotionCategory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HealerTest extends SkillRig {
    private FakePlayer bo;
    private FakeSkillWorld.FakeAvatar patient;

    @BeforeEach
    void addPatient() {
        bo = server.join("Bo");
        patient = world.avatar(bo);
        patient.health = 10;
    }

    @Test
    void healAddsWhatTheClusterSaysUpToTheMaximum() {
        learn("Heal", 3);
        ana.type("s heal BO");
        assertEquals(
                List.of(bo.id().toString(), 10.0, 20.0),
                List.of(scene().getTarget(), scene().getHealth(), scene().getMaxHealth()));
        patient.health = 17;
        answer(used().setHealth(6));
        assertEquals(20, patient.health);
        assertEquals("Ana has healed you.", lastLine(bo));
    }

    @Test
    void aHealDoesNotRaiseOneWhoDiedMeanwhile() {
        learn("Heal", 3);
        ana.type("s heal Bo");
        bo.dead = true;
        patient.health = 0;
        answer(used().setHealth(6));
        assertEquals(0, patient.health);
        assertCancelled();
    }

    @Test
    void aHealIsCancelledIfItsTargetHasLeft() {
        learn("Heal", 3);
        ana.type("s heal Bo");
        server.quit(bo);
        answer(used().setHealth(6));
        assertEquals(10, patient.health);
        assertCancelled();
    }

    @Test
    void regenerationIsGivenToTheUser() {
        learn("Regeneration", 5);
        use("regeneration");
        assertEquals(List.of(new Effect("REGENERATION", 0, 400)), body.effects());
    }

    @Test
    void purifyRemovesWhatTheClusterNames() {
        learn("Purify", 1);
        patient.addEffect(new Effect("POISON", 0, 100));
        patient.addEffect(new Effect("WITHER", 0, 100));
        ana.type("s purify Bo");
        assertEquals(
                PotionCategory.POTION_CATEGORY_HARMFUL, scene().getPotionEffects(1).getCategory());
        answer(used().addRemovedEffects("POISON"));
        assertEquals(Set.of("WITHER"), patient.effects.keySet());
    }

    @Test
    void blessingRaisesArmourForItsDuration() {
        learn("Blessing", 5);
        use("blessing");
        server.pass(390);
        assertEquals(Map.of(Avatar.Stat.ARMOR, 0.25), patient.bonuses);
        server.pass(20);
        assertEquals(Map.of(), patient.bonuses);
    }

    @Test
    void resurrectionRespawnsOnlyTheDead() {
        learn("Resurrection", 2);
        ana.type("s resurrection Bo");
        assertEquals("Name a player who is dead.", lastLine(ana));
        assertEquals(List.of(), cluster.sent(ActivateSkill.class));
        bo.dead = true;
        ana.type("s resurrection Bo");
        answer(used().setHealth(12));
        assertFalse(bo.dead);
        assertEquals(12, patient.health);
    }

    @Test
    void resurrectionLeavesAloneOneWhoRespawnedMeanwhile() {
        learn("Resurrection", 2);
        bo.dead = true;
        ana.type("s resurrection Bo");
        patient.respawn(20);
        answer(used().setHealth(12));
        assertEquals(20, patient.health);
        assertCancelled();
    }
}
