package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.stream.Stream;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.world.Effect;
import lootworks.plugin.world.FakeCreature;
import lootworks.v1.EndBossCombat;
import lootworks.v1.HealBoss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CombatTest extends BossRig {
    private final FakeCreature victim = new FakeCreature();

    private void addPowers(String... powers) {
        Stream.of(powers).forEach(power -> file.addPowersBuilder().setText(power));
    }

    @ParameterizedTest
    @CsvSource({"false, 10.5", "true, 6"})
    void itsDamageIsMultipliedAndMayBeNormalized(boolean normalized, double damage) {
        status.setNormalizedCombat(normalized);
        file.setDamageMultiplier(1.5);
        assertEquals(damage, spawn().listener.damageTo(victim, 7));
    }

    @Test
    void itAttacksWhoeverDealtTheMostAlsoInTheNextPhase() {
        FakePlayer bo = server.join("Bo");
        Body.Listener king = spawn().listener;
        king.hit(ana.id(), 5);
        king.hit(bo.id(), 9);
        hurt();
        tell(nextPhase());
        passSeconds(1);
        assertEquals(bo, world.body("BLAZE").target);
        bo.place = FAR;
        passSeconds(1);
        assertEquals(ana, world.body("BLAZE").target);
    }

    @Test
    void theFightEndsOnlyWhenNoServerHasHitAndNobodyIsNear() {
        file.setSettingsJson(
                "{\"onCombatEnterCommands\": [\"say $name $level at $locationY\", \"$chance=0.4$ say rare\"], \"onCombatLeaveCommands\": \"/say over\"}");
        spawn();
        hurt();
        passSeconds(40);
        ana.place = FAR;
        hurt();
        passSeconds(29);
        assertEquals(List.of(), cluster.sent(EndBossCombat.class));
        passSeconds(2);
        cluster.answer(cluster.last(EndBossCombat.class), update("RESET").build());
        passSeconds(40);
        assertEquals(1, cluster.sent(EndBossCombat.class).size());
        assertEquals(List.of("say King 20 at 64", "say over"), server.consoleCommands);
    }

    @Test
    void aServerEndsAFightAndReportsHealingOnlyOnceItIsTheHost() {
        status.setHost("survival-2").setDamagerCount(1);
        ana.place = FAR;
        Body.Listener king = spawn().listener;
        king.healed(3);
        passSeconds(40);
        assertEquals(List.of(), cluster.sent(EndBossCombat.class));
        status.setHost("survival-1");
        tell(update("HOST_CHANGED"));
        king.healed(4);
        passSeconds(1);
        assertEquals(List.of(id), subjects(EndBossCombat.class));
        assertEquals(
                List.of(HealBoss.newBuilder().setBody(1).setAmount(4).build()),
                cluster.bodies(HealBoss.class));
    }

    @Test
    void flamesCannotWearDownABossThatNobodyHasHit() {
        Body.Listener king = spawn().listener;
        assertFalse(king.lingered(1));
        hurt();
        assertTrue(king.lingered(1));
    }

    @Test
    void fireAndWitherFollowItsHits() {
        addPowers("Attack_Fire.lua", "attack_wither.yml", "somebody_elses.yml");
        spawn().listener.struck(victim);
        assertEquals(60, victim.fireTicks);
        assertEquals(List.of(new Effect("WITHER", 0, 60)), victim.effects());
    }

    @ParameterizedTest
    @CsvSource({"attack_push.yml, 3", "attack_vacuum.yml, -1"})
    void pushAndVacuumMoveItsVictim(String power, double southward) {
        addPowers(power);
        spawn().listener.struck(victim);
        assertEquals(southward, victim.velocity.get(2));
    }

    @Test
    void itShootsFireballsAtThoseNearbyDuringAFight() {
        addPowers("attack_fireball.yml");
        server.join("Builder").creative = true;
        FakeBossWorld.FakeBody king = spawn();
        passSeconds(1);
        hurt();
        passSeconds(9);
        assertEquals(List.of(ana.place, ana.place), king.fireballs);
    }
}
