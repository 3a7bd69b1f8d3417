package lootworks.plugin.skills;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Set;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.platform.Place;
import org.junit.jupiter.api.Test;

class WarriorTest extends SkillRig {
    private static final Set<Fighting.Harm> BLOW = Set.of(Fighting.Harm.ENTITY);

    @Test
    void brutalStrengthAddsToMelee() {
        assertEquals(1, skills.fighting().meleeFactor(ana, mob));
        learn("BrutalStrength", 3);
        assertEquals(1.3, skills.fighting().meleeFactor(ana, mob), CLOSE);
    }

    @Test
    void battleFuryLastsTenSecondsAndThenWaitsForItsCooldown() {
        learn("BattleFury", 4);
        skills.fighting().killed(ana);
        server.pass(190);
        assertEquals(Map.of(Avatar.Stat.ATTACK_SPEED, 0.2), body.bonuses);
        server.pass(20);
        skills.fighting().killed(ana);
        assertEquals(Map.of(), body.bonuses);
        assertEquals(List.of("BattleFury"), reports());
    }

    @Test
    void shieldWallNeedsAShieldAndAnEntity() {
        learn("ShieldWall", 6);
        assertEquals(1, skills.fighting().hurtFactor(ana, BLOW, 4));
        body.shield = true;
        assertEquals(1, skills.fighting().hurtFactor(ana, Set.of(), 4));
        assertEquals(0.7, skills.fighting().hurtFactor(ana, BLOW, 4), CLOSE);
    }

    @Test
    void warCryReachesOnlyThoseNearby() {
        FakePlayer near = server.join("Near");
        FakePlayer far = server.join("Far");
        far.place = new Place("world", 11, 64, 0.5);
        learn("WarCry", 2);
        use("warcry");
        assertEquals(Map.of(Avatar.Stat.ATTACK_DAMAGE, 0.1), body.bonuses);
        assertEquals(body.bonuses, world.avatar(near).bonuses);
        assertEquals(Map.of(), world.avatar(far).bonuses);
    }

    @Test
    void lastStandStartsAtAFifthOfTheHealthAndOnlyOnce() {
        learn("LastStand", 8);
        assertEquals(1, skills.fighting().hurtFactor(ana, Set.of(), 15.9));
        assertEquals(0.6, skills.fighting().hurtFactor(ana, Set.of(), 16), CLOSE);
        assertEquals(0.6, skills.fighting().hurtFactor(ana, Set.of(), 1), CLOSE);
        server.pass(200);
        assertEquals(1, skills.fighting().hurtFactor(ana, Set.of(), 19));
        assertEquals(List.of("LastStand"), reports());
    }
}
