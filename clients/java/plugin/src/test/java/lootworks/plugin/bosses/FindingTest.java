package lootworks.plugin.bosses;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import lootworks.v1.BossDescription;
import lootworks.v1.BossList;
import lootworks.v1.BossSummary;
import lootworks.v1.DescribeBoss;
import lootworks.v1.EncounterEntry;
import lootworks.v1.EncounterList;
import lootworks.v1.EncounterState;
import lootworks.v1.JoinEncounter;
import lootworks.v1.ListBosses;
import lootworks.v1.ListEncounters;
import lootworks.v1.SpawnBoss;
import lootworks.v1.UnloadBoss;
import org.junit.jupiter.api.Test;

class FindingTest extends BossRig {
    private void addRegionalBoss() {
        BossSummary summary =
                BossSummary.newBuilder().setFile("king.yml").setRegional(true).build();
        cluster.always(ListBosses.class, query -> BossList.newBuilder().addBosses(summary).build());
        cluster.always(
                DescribeBoss.class,
                query -> BossDescription.newBuilder().addSpawnLocations(status.getHome()).build());
        status.setRegional(true);
    }

    private void answerPlaceTaken() {
        id = "the-first";
        cluster.always(JoinEncounter.class, join -> withBody("UNSPECIFIED").build());
        cluster.refuse(
                cluster.last(SpawnBoss.class),
                "PLACE_TAKEN",
                "Taken.",
                EncounterEntry.newBuilder().setId(id).setStatus(status).build());
        server.settle();
    }

    private void list(String... ids) {
        EncounterList.Builder list = EncounterList.newBuilder();
        Stream.of(ids)
                .forEach(listed -> list.addEncountersBuilder().setId(listed).setStatus(status));
        cluster.always(ListEncounters.class, query -> list.build());
        cluster.always(JoinEncounter.class, join -> withBody("UNSPECIFIED").build());
    }

    @Test
    void aRegionalBossStartsOnceWhenItsChunkLoads() {
        addRegionalBoss();
        world.loaded = false;
        passSeconds(2);
        assertEquals(List.of(), subjects(SpawnBoss.class));
        world.loaded = true;
        passSeconds(1);
        cluster.answer(cluster.last(SpawnBoss.class), withBody("SPAWNED").build());
        passSeconds(10);
        assertEquals(List.of("ZOMBIE"), world.standing());
        assertEquals(1, subjects(SpawnBoss.class).size());
    }

    @Test
    void aSecondServerJoinsTheEncounterThatThePlaceHas() {
        addRegionalBoss();
        passSeconds(2);
        status.setHost("survival-2").setHealth(70);
        answerPlaceTaken();
        passSeconds(10);
        assertEquals(List.of("the-first"), subjects(JoinEncounter.class));
        assertEquals(70, world.body("ZOMBIE").health);
        assertEquals(1, subjects(SpawnBoss.class).size());
    }

    @Test
    void reloadingTheChunkDoesNotSkipARegionalBosssCooldown() {
        addRegionalBoss();
        passSeconds(2);
        answerPlaceTaken();
        status.setState(EncounterState.ENCOUNTER_STATE_RESPAWNING);
        tell(update("DIED"));
        world.loaded = false;
        passSeconds(6);
        assertEquals(List.of(id), subjects(UnloadBoss.class));

        world.loaded = true;
        passSeconds(1);
        answerPlaceTaken();
        passSeconds(10);
        assertEquals(List.of(), world.standing());
        assertEquals(2, subjects(SpawnBoss.class).size());

        status.setState(EncounterState.ENCOUNTER_STATE_ALIVE).setBody(2);
        tell(withBody("RESPAWNED"));
        assertEquals(List.of("ZOMBIE"), world.standing());
    }

    @Test
    void noRegionalBossTouchesAMapUntilTheAdminSaysSo() throws IOException {
        addRegionalBoss();
        Files.writeString(
                server.folder().resolve("config.yml"),
                "brokers: unused:1\nserver-id: survival-1\nrealm: main");
        server.crashAndRestart();
        server.plugin.add(new BossFights(server.plugin, world));
        passSeconds(3);
        assertEquals(1, subjects(DescribeBoss.class).size());
        assertEquals(List.of(), subjects(SpawnBoss.class));
    }

    @Test
    void aBossThatCannotAppearHereIsNotJoinedAgainAndAgain() {
        file.setEntityType("UNKNOWN_MOB");
        list(new EncounterIds("survival-2", "main").next(BossFights.Reach.REALM));
        passSeconds(20);
        assertEquals(1, cluster.sent(UnloadBoss.class).size());
    }

    @Test
    void aServerJoinsItsOwnBossesAndItsRealmsAndNoOthers() {
        EncounterIds ours = new EncounterIds("survival-1", "main");
        EncounterIds neighbours = new EncounterIds("survival-2", "main");
        String own = ours.next(BossFights.Reach.SERVER);
        String shared = neighbours.next(BossFights.Reach.REALM);
        list(
                own,
                shared,
                neighbours.next(BossFights.Reach.SERVER),
                new EncounterIds("sky-1", "sky").next(BossFights.Reach.REALM),
                ours.next(BossFights.Reach.INSTANCE));
        passSeconds(1);
        assertEquals(List.of(own, shared), subjects(JoinEncounter.class));
    }

    @Test
    void aBossThatAnAdminGaveToThisServerAppears() {
        id = "raid-1";
        tell(withBody("SPAWNED"));
        assertEquals(List.of("ZOMBIE"), world.standing());
    }

    @Test
    void aMissedBodyIsAskedFor() {
        spawn();
        nextPhase();
        list();
        hurt();
        assertEquals(List.of("BLAZE"), world.standing());
    }

    @Test
    void aBossThatTheClusterHasForgottenIsRemoved() {
        status.setLeaseMs(30_000);
        spawn();
        passSeconds(61);
        assertEquals(List.of(), world.standing());
    }
}
