package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import lootworks.plugin.fake.FakePlayer;
import lootworks.v1.DeselectSkillGroup;
import lootworks.v1.SkillLoadout;
import org.junit.jupiter.api.Test;

/** A player has two groups, and must not get a third by leaving one while its effects last. */
class DeselectionTest extends SkillRig {
    @Test
    void passivesStopAtTheClickAndComeBackIfItIsRefused() {
        learn("BrutalStrength", 10);
        learn("StoneSkin", 10);
        clickDeselect("Warrior");
        assertEquals(1, skills.fighting().meleeFactor(ana, mob));
        assertEquals(0.5, skills.fighting().hurtFactor(ana, Set.of(Fighting.Harm.EXPLOSION), 1));
        cluster.refuse(
                cluster.last(DeselectSkillGroup.class), "PAUSED", "Skills are paused.", null);
        server.settle();
        assertEquals(2, skills.fighting().meleeFactor(ana, mob));
    }

    @Test
    void lastingEffectsEndAtTheClickAndAlsoForThoseWhoSharedThem() {
        FakePlayer bo = server.join("Bo");
        learn("LastStand", 10);
        learn("WarCry", 10);
        use("warcry");
        assertEquals(0.5, skills.fighting().hurtFactor(ana, Set.of(), 19));
        clickDeselect("Warrior");
        assertEquals(Map.of(), body.bonuses);
        assertEquals(1, skills.fighting().hurtFactor(ana, Set.of(), 19));
        server.pass(SkillSystem.SWEEP_TICKS);
        assertEquals(Map.of(), world.avatar(bo).bonuses);
    }

    @Test
    void theyAlsoEndWhenAnAdminDeselectsTheGroup() {
        learn("EfficientMining", 1);
        learn("Stealth", 1);
        use("stealth");
        server.pass(SkillSystem.SWEEP_TICKS);
        assertEquals(Set.of("HASTE", "INVISIBILITY", "SPEED"), body.effects.keySet());
        book.loadout(ana.id()).removeEffects(1);
        book.announce(ana.id());
        server.pass(SkillSystem.SWEEP_TICKS);
        assertEquals(Set.of("HASTE"), body.effects.keySet());
    }

    @Test
    void noneIsCarriedToAnotherServerToBeDeselectedThere() {
        learn("Stealth", 12);
        use("stealth");
        server.quit(ana);
        assertEquals(List.of(), body.effects());
    }

    @Test
    void aBonusThatASyncPluginBringsBackIsRemoved() {
        FakePlayer bo = server.connect("Bo");
        world.avatar(bo).setBonus(Avatar.Stat.ATTACK_DAMAGE, 0.5);
        server.plugin.events().joined(bo);
        assertEquals(Map.of(), world.avatar(bo).bonuses);
    }

    @Test
    void aUseThatIsAnsweredAfterTheClickIsCancelled() {
        learn("Stealth", 1);
        offerDeselection("Assassin");
        cluster.always(DeselectSkillGroup.class, deselect -> SkillLoadout.getDefaultInstance());
        ana.type("s stealth");
        ana.click(0);
        answer(used());
        assertEquals(List.of(), body.effects());
        assertCancelled();
    }
}
