package lootworks.plugin.live;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import lootworks.client.FakeCluster;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.v1.ClaimDaily;
import lootworks.v1.DailyList;
import lootworks.v1.DailyStatus;
import lootworks.v1.ListDailies;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DailiesTest {
    private FakeServer server;
    private FakeCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
    }

    private DailyStatus.Builder daily(boolean ready) {
        return DailyStatus.newBuilder()
                .setDaily("login")
                .setName("Daily key")
                .setReady(ready)
                .setStreak(2)
                .setNextDayAtMs(server.elapsedMs() + 60_000)
                .addNextRewards("1 vote key");
    }

    @Test
    void aPlayerIsRemindedClaimsAndIsThenToldHowLongToWait() {
        cluster.always(
                ListDailies.class,
                query ->
                        DailyList.newBuilder()
                                .addDailies(daily(cluster.sent(ClaimDaily.class).isEmpty()))
                                .build());
        cluster.always(
                ClaimDaily.class,
                claim -> daily(false).setStreak(3).addRewards("1 vote key").build());
        FakePlayer alice = server.join("Alice");
        alice.type("daily");
        assertEquals(
                "3",
                server.plugin.placeholders().value(alice.id(), "daily_streak_login").orElseThrow());
        alice.type("daily");
        assertEquals(
                List.of(
                        "Daily key is ready: 1 vote key. Type /daily.",
                        "Daily key, day 3: 1 vote key. The next is in 1m 0s.",
                        "Daily key: your streak is 2. In 1m 0s you can claim 1 vote key."),
                alice.chat);
        assertEquals(1, cluster.sent(ClaimDaily.class).size());
    }

    @Test
    void anAutomaticRewardIsClaimedAtTheJoinAndOnEachNewDayByThoseWithThePermission() {
        cluster.always(
                ListDailies.class,
                query ->
                        DailyList.newBuilder()
                                .addDailies(daily(true).setAutoClaim(true).setPermission("vip"))
                                .build());
        cluster.always(ClaimDaily.class, claim -> daily(false).build());
        FakePlayer bob = server.join("Bob");
        assertTrue(cluster.sent(ClaimDaily.class).isEmpty());
        assertTrue(bob.chat.isEmpty());
        FakePlayer alice = server.connect("Alice");
        alice.permissions.put("vip", true);
        server.plugin.events().joined(alice);
        server.pass(1190);
        assertEquals(List.of("vip"), cluster.last(ClaimDaily.class).body().getPermissionsList());
        assertEquals(1, cluster.sent(ClaimDaily.class).size());
        server.pass(220);
        assertEquals(2, cluster.sent(ClaimDaily.class).size());
    }
}
