package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import lootworks.v1.BossBody;
import lootworks.v1.BossHostOrders;
import lootworks.v1.BossPower;
import lootworks.v1.EncounterState;
import lootworks.v1.KillBoss;
import lootworks.v1.SpawnBoss;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReinforcementsTest extends BossRig {
    private List<String> brought() {
        return subjects(SpawnBoss.class).stream().filter(other -> !other.equals(id)).toList();
    }

    private void answerLastSpawn(String entity) {
        status.setState(EncounterState.ENCOUNTER_STATE_ALIVE);
        cluster.answer(
                cluster.last(SpawnBoss.class),
                withBody("SPAWNED")
                        .setBody(BossBody.newBuilder().setEntityType(entity).setMaxHealth(5))
                        .build());
        server.settle();
    }

    @Test
    void everyWayToWriteASummonIsRead() {
        Summon once = new Summon(Summon.When.ONCE, "imp.yml", 1, 1, Optional.empty());
        Map<String, Summon> texts =
                Map.of(
                        "summon:once:imp.yml",
                        once,
                        "Summonable:SUMMONTYPE=once:filename= imp.yml",
                        once,
                        "summon:onHit:0.25:imp.yml",
                        new Summon(Summon.When.ON_HIT, "imp.yml", 0.25, 1, Optional.empty()),
                        "summon:onCombatEnter:1,0,-2.5:imp.yml",
                        new Summon(
                                Summon.When.ON_COMBAT_ENTER,
                                "imp.yml",
                                1,
                                1,
                                Optional.of(new Offset(1, 0, -2.5))));
        texts.forEach(
                (text, summon) ->
                        assertEquals(
                                Optional.of(summon),
                                Summon.parse(BossPower.newBuilder().setText(text).build()),
                                text));
        assertEquals(
                Optional.of(new Summon(Summon.When.ON_DEATH, "imp.yml", 1, 3, Optional.empty())),
                Summon.parse(
                        BossPower.newBuilder()
                                .setJson(
                                        "{\"summonType\":\"ON_DEATH\",\"filename\":\"imp.yml\",\"amount\":\"3\"}")
                                .build()));
        assertEquals(
                Optional.empty(),
                Summon.parse(BossPower.newBuilder().setText("summon:once").build()));
    }

    @Test
    void aOnceSummonFiresOnceForEachBodyUnderAnIdThatAnotherHostWouldAlsoChoose() {
        file.addPowersBuilder().setText("summon:once:imp.yml");
        spawn();
        hurt();
        answerLastSpawn("MAGMA_CUBE");
        hurt();
        assertEquals(List.of(id + ":1.once0-0"), brought());
        assertEquals(20, cluster.last(SpawnBoss.class).body().getLevel());
        tell(nextPhase());
        hurt();
        assertEquals(List.of(id + ":1.once0-0", id + ":2.once0-0"), brought());
    }

    @Test
    void onlyTheHostSummons() {
        file.addPowersBuilder().setText("summon:onHit:1:imp.yml");
        status.setHost("survival-2");
        spawn();
        hurt();
        assertEquals(List.of(), brought());
    }

    @Test
    void aBossCannotFloodTheServer() {
        file.addPowersBuilder()
                .setText("summonable:summonType=ON_HIT:filename=imp.yml:amount=1000000");
        spawn();
        hurt();
        passSeconds(2);
        hurt();
        assertEquals(Reinforcements.MAX_ALIVE, brought().size());
    }

    @Test
    void aCullAlsoReachesThoseWhoseSpawnIsUnderWay() {
        file.addPowersBuilder().setText("summon:once:imp.yml");
        spawn();
        hurt();
        tell(nextPhase().setOrders(BossHostOrders.newBuilder().setCullReinforcements(true)));
        answerLastSpawn("MAGMA_CUBE");
        assertEquals(List.of(id + ":1.once0-0"), subjects(KillBoss.class));
    }

    @Test
    void thoseSummonedAtTheDeathAreNotCulledWithIt() {
        file.addPowersBuilder().setText("summonable:summonType=ON_DEATH:filename=imp.yml");
        spawn();
        tell(ending("DIED").setOrders(BossHostOrders.newBuilder().setCullReinforcements(true)));
        answerLastSpawn("MAGMA_CUBE");
        assertEquals(List.of("MAGMA_CUBE"), world.standing());
        assertEquals(List.of(), subjects(KillBoss.class));
    }

    @ParameterizedTest
    @ValueSource(strings = {"DIED", "KILLED"})
    void aMountThatIsABossIsRiddenAndEndsWithItsRider(String change) {
        file.setMount("steed.yml");
        FakeBossWorld.FakeBody king = spawn();
        answerLastSpawn("HORSE");
        passSeconds(1);
        assertEquals(world.body("HORSE"), king.mount);
        tell(ending(change));
        assertEquals(List.of(id + ":1.mount"), subjects(KillBoss.class));
    }
}
