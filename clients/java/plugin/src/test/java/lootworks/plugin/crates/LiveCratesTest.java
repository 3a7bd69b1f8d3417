package lootworks.plugin.crates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.fake.FakeEconomy;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.v1.CoinBalance;
import lootworks.v1.CrateAnnouncement;
import lootworks.v1.CrateList;
import lootworks.v1.CrateStats;
import lootworks.v1.CrateStock;
import lootworks.v1.GetCoins;
import lootworks.v1.GetCrateStock;
import lootworks.v1.GiveKeys;
import lootworks.v1.GiveToOnline;
import lootworks.v1.ListCrates;
import lootworks.v1.OnlineGift;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RewardStock;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LiveCratesTest {
    private FakeServer server;
    private FakeCluster cluster;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
    }

    private static CrateStats.Builder vote() {
        return CrateStats.newBuilder().setCrate("vote").setKeys(3);
    }

    private FakePlayer joinWith(CrateStats.Builder stats) {
        cluster.always(ListCrates.class, query -> CrateList.newBuilder().addCrates(stats).build());
        return server.join("Alice");
    }

    @Test
    void aNodeThatAReloadAddedIsTestedAndTheOpeningAskedForOnceMore() {
        FakePlayer alice = joinWith(vote().addPermissions("old"));
        alice.permissions.put("new", true);
        alice.type("tw crate open vote");
        assertEquals(
                List.of("old"),
                cluster.last(ReserveOpening.class).body().getPermissions().getLackedList());
        for (int i = 0; i < 2; i++) {
            cluster.refuse(
                    cluster.last(ReserveOpening.class),
                    "NO_PERMISSION",
                    "You may not.",
                    vote().addPermissions("old").addPermissions("new").build());
            server.settle();
        }
        assertEquals(2, cluster.sent(ReserveOpening.class).size());
        assertEquals(
                List.of("new"),
                cluster.last(ReserveOpening.class).body().getPermissions().getHeldList());
        assertEquals(List.of("You may not."), alice.chat);
    }

    @Test
    void anOutsideEconomysMoneyIsStakedForEachOpeningAndNothingIsTakenFromWhoCannotPay() {
        FakeEconomy economy = new FakeEconomy();
        server.economy = economy;
        cluster.always(
                GetCoins.class, query -> CoinBalance.newBuilder().setOutsideEconomy(true).build());
        FakePlayer alice = joinWith(vote().setCostCoins(40));
        economy.deposit(alice, 100);
        alice.type("tw crate open vote 3");
        server.pass(2);
        assertEquals(List.of("You cannot afford to open this crate."), alice.chat);
        assertEquals(100, economy.balance(alice));
        alice.type("tw crate open vote 2");
        server.pass(40);
        assertEquals(80, cluster.last(ReserveOpening.class).stake().getMoney());
        assertEquals(20, economy.balance(alice));
    }

    @Test
    void playersSeeTheTimeLeftTheStockAndRareWins() {
        FakePlayer alice = joinWith(vote().setClosesAtMs(server.elapsedMs() + 90_000_000));
        cluster.always(
                GetCrateStock.class,
                query ->
                        CrateStock.newBuilder()
                                .addRewards(
                                        RewardStock.newBuilder()
                                                .setCrate("vote")
                                                .setReward("wings")
                                                .setLimit(7)
                                                .setLeft(2))
                                .addRewards(
                                        RewardStock.newBuilder()
                                                .setCrate("vote")
                                                .setName("&dCrown")
                                                .setLimit(1))
                                .build());
        alice.type("tw crate keys");
        alice.type("tw crate stock");
        cluster.notice(
                Worker.CRATES,
                "someone",
                CrateAnnouncement.newBuilder().setMessage("&6Bob won wings!").build());
        server.settle();
        assertEquals(
                List.of(
                        "vote: 3",
                        "  Closes in 1d 1h",
                        "vote, wings: 2 of 7 left",
                        "vote, Crown: sold out",
                        "Bob won wings!"),
                alice.chat);
    }

    @Test
    void aGiftToEveryoneIsSentOnlyAfterItsDryRun() {
        cluster.always(GiveToOnline.class, gift -> OnlineGift.getDefaultInstance());
        server.type(server.console(), "tw crate giveall vot 2");
        assertTrue(cluster.last(GiveKeys.class).header().getDryRun());
        cluster.refuse(cluster.last(GiveKeys.class), "UNKNOWN_CRATE", "No such crate.", null);
        server.type(server.console(), "tw crate giveall vote 2 skyblock");
        assertTrue(cluster.sent(GiveToOnline.class).isEmpty());
        cluster.answer(cluster.last(GiveKeys.class), vote().build());
        server.settle();
        GiveToOnline gift = cluster.last(GiveToOnline.class).body();
        assertEquals(
                "skyblock vote 2",
                gift.getRealm()
                        + " "
                        + gift.getGiveKeys().getCrate()
                        + " "
                        + gift.getGiveKeys().getAmount());
    }
}
