package lootworks.plugin.bosses;

import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.platform.Place;
import lootworks.v1.BossBody;
import lootworks.v1.EncounterChange;
import lootworks.v1.EncounterList;
import lootworks.v1.EncounterState;
import lootworks.v1.EncounterStatus;
import lootworks.v1.EncounterUpdate;
import lootworks.v1.KillBoss;
import lootworks.v1.ListEncounters;
import lootworks.v1.SpawnBoss;
import lootworks.v1.UnloadBoss;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fake server with bosses, on which Ana has joined. A test plays the cluster's part. */
abstract class BossRig {
    static final Place HOME = new Place("world", 0.5, 64, 4.5);
    static final Place FAR = new Place("world", 500, 64, 0);

    final FakeBossWorld world = new FakeBossWorld();

    /** The king, in the first of two phases, as the next update will describe him. */
    final EncounterStatus.Builder status =
            EncounterStatus.newBuilder()
                    .setBoss("king.yml")
                    .setState(EncounterState.ENCOUNTER_STATE_ALIVE)
                    .setBody(1)
                    .setPhase(1)
                    .setPhaseCount(2)
                    .setHealth(100)
                    .setMaxHealth(100)
                    .setNextFraction(0.5)
                    .setHost("survival-1")
                    .setLeaseMs(600_000)
                    .setHome(Places.location(HOME));

    final BossBody.Builder file =
            BossBody.newBuilder()
                    .setFile("king.yml")
                    .setEntityType("ZOMBIE")
                    .setName("&6King")
                    .setLevel(20)
                    .setMaxHealth(100)
                    .setDamageMultiplier(1)
                    .setSettingsJson("{}");
    FakeServer server;
    FakeCluster cluster;
    FakePlayer ana;
    String id;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        server =
                new FakeServer(
                        folder,
                        "realm: main",
                        "bosses: {regional: true, discord-command: 'discord say %message%'}");
        cluster = server.cluster;
        cluster.always(ListEncounters.class, query -> EncounterList.getDefaultInstance());
        cluster.always(UnloadBoss.class, unload -> EncounterUpdate.getDefaultInstance());
        cluster.always(KillBoss.class, kill -> EncounterUpdate.getDefaultInstance());
        server.plugin.add(new BossFights(server.plugin, world));
        ana = server.join("Ana");
    }

    EncounterUpdate.Builder update(String change) {
        return EncounterUpdate.newBuilder()
                .setChange(EncounterChange.valueOf("ENCOUNTER_CHANGE_" + change))
                .setStatus(status);
    }

    EncounterUpdate.Builder withBody(String change) {
        return update(change).setBody(file).setLocation(status.getHome());
    }

    FakeBossWorld.FakeBody spawn() {
        server.type(server.console, "boss spawn king 20 world,0.5,64,4.5");
        id = cluster.last(SpawnBoss.class).header().getSubject();
        cluster.answer(cluster.last(SpawnBoss.class), withBody("SPAWNED").build());
        server.settle();
        return world.body(file.getEntityType());
    }

    void tell(EncounterUpdate.Builder update) {
        cluster.notice(Worker.BOSS, id, update.build());
        server.settle();
    }

    void hurt() {
        status.setHealth(status.getHealth() - 1).setDamagerCount(1);
        tell(update("DAMAGED"));
    }

    EncounterUpdate.Builder nextPhase() {
        status.setState(EncounterState.ENCOUNTER_STATE_ALIVE).setBody(2).setPhase(2).setHealth(50);
        return update("SWITCHED").setBody(file.setEntityType("BLAZE"));
    }

    EncounterUpdate.Builder ending(String change) {
        status.setState(EncounterState.ENCOUNTER_STATE_OVER);
        return update(change);
    }

    void passSeconds(int seconds) {
        server.pass(20 * seconds);
    }

    /** Returns the encounters that commands of a type were about, each once. */
    List<String> subjects(Class<? extends Message> type) {
        return cluster.sent(type).stream()
                .map(sent -> sent.header().getSubject())
                .distinct()
                .toList();
    }
}
