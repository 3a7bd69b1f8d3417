package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import lootworks.v1.KillBoss;
import lootworks.v1.SpawnBoss;
import org.junit.jupiter.api.Test;

class BossCommandsTest extends BossRig {
    @Test
    void aPlayerMayNeitherSpawnNorKill() {
        ana.type("boss spawn king");
        ana.type("boss kill raid-1");
        assertEquals(Collections.nCopies(2, "You may not use this command."), ana.chat);
    }

    @Test
    void anInstanceHasItsLevelAndDifficulty() {
        server.type(server.console, "boss instance king 30 world,1,64,-2.5 hard");
        SpawnBoss spawn = cluster.last(SpawnBoss.class).body();
        assertEquals(
                List.of(true, 30, "hard", -2.5),
                List.of(
                        spawn.getInstanced(),
                        spawn.getLevel(),
                        spawn.getDifficultyId(),
                        spawn.getLocation().getZ()));
    }

    @Test
    void aBadPlaceIsExplainedAndSpawnsNothing() {
        server.type(server.console, "boss spawn king 1 1,64,2");
        server.type(server.console, "boss spawn king 1 moon,1,64,2");
        assertEquals(
                List.of(
                        "1,64,2 is not a place. Write it as world,0,64,0.",
                        "This server has no world called moon."),
                server.console.chat);
        assertEquals(List.of(), subjects(SpawnBoss.class));
    }

    @Test
    void anAdminListsAndRemoves() {
        spawn();
        server.type(server.console, "boss list");
        assertEquals(
                id + ": king.yml, phase 1 of 2, health 100 of 100, host survival-1",
                server.console.chat.get(1));
        assertEquals(List.of(id), server.complete(server.console, "boss remove "));
        server.type(server.console, "boss remove " + id);
        assertTrue(cluster.last(KillBoss.class).body().getForGood());
    }
}
