package lootworks.plugin.live;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.v1.BoostTarget;
import lootworks.v1.Booster;
import lootworks.v1.BoosterList;
import lootworks.v1.EndBooster;
import lootworks.v1.ListBoosters;
import lootworks.v1.StartBooster;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BoostersTest {
    private FakeServer server;
    private FakeCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
    }

    private Booster.Builder booster(String id, double multiplier, long inMs, long forMs) {
        return Booster.newBuilder()
                .setId(id)
                .setTarget(BoostTarget.BOOST_TARGET_FRAGMENTS)
                .setMultiplier(multiplier)
                .setStartsAtMs(server.elapsedMs() + inMs)
                .setEndsAtMs(server.elapsedMs() + inMs + forMs);
    }

    private void publish(Object subject, Booster.Builder... boosters) {
        BoosterList.Builder list = BoosterList.newBuilder();
        List.of(boosters).forEach(list::addBoosters);
        cluster.notice(Worker.FRAGMENTS, subject, list.build());
        server.settle();
    }

    private String placeholder(FakePlayer player, String name) {
        return server.plugin.placeholders().value(player.id(), name).orElseThrow();
    }

    @Test
    void aPlannedBoosterIsAnnouncedAsItBeginsAndEndsThoughTheClusterSaysNothing() {
        FakePlayer alice = server.join("Alice");
        publish("network", booster("b1", 2, 5_000, 90_000).setName("Weekend"));
        alice.type("boosters");
        assertEquals(List.of("Weekend: x2 fragments for everyone, in 5s, for 1m 30s."), alice.chat);
        assertEquals("1", placeholder(alice, "booster_multiplier_fragments"));
        alice.chat.clear();
        server.pass(200);
        assertEquals(
                List.of("Weekend: x2 fragments for everyone, for another 1m 30s."), alice.chat);
        assertEquals("2", placeholder(alice, "booster_multiplier_fragments"));
        assertEquals("1m 25s", placeholder(alice, "booster_time_left:fragments"));
        server.pass(1800);
        assertEquals("Weekend has ended: x2 fragments for everyone.", alice.chat.get(1));
        assertEquals(2, alice.chat.size());
    }

    @Test
    void aPlayerSeesTheirOwnBoostersAndNeitherAnotherPlayersNorAnotherRealms() {
        FakePlayer alice = server.join("Alice");
        FakePlayer bob = server.join("Bob");
        publish(
                "network",
                booster("b1", 2, 0, 60_000),
                booster("b2", 2, 0, 70_000),
                booster("b3", 5, 0, 60_000).setRealm("elsewhere"));
        publish(alice.id(), booster("b4", 1.5, 0, 60_000).setPlayer(alice.id().toString()));
        assertEquals("3", placeholder(alice, "booster_multiplier_fragments"));
        assertEquals("2", placeholder(bob, "booster_multiplier_fragments"));
        assertEquals("1", placeholder(bob, "booster_multiplier_coins"));
    }

    @Test
    void aJoinTellsOfWhatIsRunning() {
        cluster.never(ListBoosters.class);
        FakePlayer alice = server.join("Alice");
        assertEquals(
                List.of(Worker.ENCHANT, Worker.WORKSHOP, Worker.CRATES, Worker.FRAGMENTS),
                cluster.sent(ListBoosters.class).stream()
                        .map(FakeCluster.Sent::worker)
                        .sorted()
                        .toList());
        cluster.answer(
                cluster.sent(ListBoosters.class).stream()
                        .filter(sent -> sent.worker() == Worker.FRAGMENTS)
                        .findAny()
                        .orElseThrow(),
                BoosterList.newBuilder()
                        .addBoosters(booster("b1", 2, 0, 7_201_000).setName("<red>x"))
                        .build());
        server.pass(20);
        assertEquals(List.of("<red>x: x2 fragments for everyone, for another 2h 0m."), alice.chat);
    }

    @Test
    void onlyStaffStartAndEndBoosters() {
        FakePlayer alice = server.join("Alice");
        alice.type("boosters start scrap 2 60");
        assertTrue(cluster.sent(StartBooster.class).isEmpty());
        server.type(server.console(), "boosters start Scrap 1,5 60 Alice");
        FakeCluster.Sent<StartBooster> sent = cluster.last(StartBooster.class);
        assertEquals(
                List.of(Worker.WORKSHOP, alice.id().toString(), 1.5, 3_600_000L),
                List.of(
                        sent.worker(),
                        sent.header().getSubject(),
                        sent.body().getMultiplier(),
                        sent.body().getDurationMs()));
        server.type(server.console(), "boosters end enchant:network:7:1");
        FakeCluster.Sent<EndBooster> ended = cluster.last(EndBooster.class);
        assertEquals("ENCHANT network", ended.worker() + " " + ended.header().getSubject());
    }
}
