package lootworks.plugin;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import lootworks.client.FakeCluster;
import lootworks.plugin.fake.FakeEconomy;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Case;
import lootworks.v1.CasePage;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.CratePlaceholders;
import lootworks.v1.Delivery;
import lootworks.v1.Deposit;
import lootworks.v1.DoubtDelivery;
import lootworks.v1.GetCratePlaceholders;
import lootworks.v1.Good;
import lootworks.v1.ListCases;
import lootworks.v1.ListMailbox;
import lootworks.v1.MailboxPage;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MailboxTest {
    private static final Good BREAD = Samples.good(Samples.item("BREAD", 8));

    private FakeServer server;
    private FakeCluster cluster;
    private FakePlayer alice;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder, "triggers: {fanfare: ['/say {player} won', 'log {uuid}']}");
        cluster = server.cluster;
        alice = server.join("Alice");
    }

    private void deliver(FakePlayer player, Good... goods) {
        cluster.deliver(player.id(), goods);
        server.pass(2);
    }

    @Test
    void givesEveryKindOfGoodAndConfirmsAfterTheSave() {
        FakeEconomy economy = new FakeEconomy();
        server.economy = economy;
        deliver(
                alice,
                BREAD,
                Good.newBuilder().setXpPoints(30).build(),
                Good.newBuilder().setMoney(7).build(),
                Good.newBuilder().setConsoleCommand("first").build(),
                Good.newBuilder().setTrigger("fanfare").build(),
                Good.newBuilder().setPlayerCommand("spawn").build());
        assertEquals(
                List.of(8L, 30L, 7L),
                List.of((long) alice.count("BREAD"), alice.xpGiven, economy.money));
        assertEquals(
                List.of("first", "say Alice won", "log " + alice.id()), server.consoleCommands);
        assertEquals(List.of("fanfare"), server.triggers);
        assertEquals(List.of("spawn"), alice.performed);
        assertEquals(1, cluster.sent(ConfirmDelivery.class).size());
        server.crashAndRestart();
        assertEquals(8, server.join("Alice").count("BREAD"));
    }

    @Test
    void confirmsNothingWhileSavesFail() {
        alice.saveFails = true;
        deliver(alice, BREAD);
        server.pass(100);
        assertEquals(List.of(), cluster.sent(ConfirmDelivery.class));
        alice.saveFails = false;
        server.pass(400);
        assertEquals(1, cluster.sent(ConfirmDelivery.class).size());
        assertEquals(8, alice.count("BREAD"));
    }

    private static void fill(FakePlayer player) {
        for (int slot = 0; slot < GamePlayer.SLOTS; slot++) {
            player.inventory.put(slot, FakeItem.of("DIRT").withAmount(64));
        }
    }

    @Test
    void aDeliveryLargerThanAnInventoryArrivesOnceAcrossCrashes() {
        deliver(
                alice,
                Samples.good(Samples.item("IRON_SWORD", 64)),
                Samples.good(Samples.item("IRON_AXE", 16)));
        assertEquals(GamePlayer.SLOTS, alice.count("IRON_SWORD"));
        alice.assertTold("Items: 44");
        assertEquals(1, cluster.sent(ConfirmDelivery.class).size());

        server.crashAndRestart();
        FakePlayer back = server.join("Alice");
        back.assertTold("Items: 44");
        back.inventory.clear();
        server.pass(10);
        assertEquals(List.of(28, 8), List.of(back.count("IRON_SWORD"), back.count("IRON_AXE")));

        // Nothing was saved since, so the inventory and what waits go back together.
        server.crashAndRestart();
        FakePlayer again = server.join("Alice");
        int total = 0;
        for (int round = 0; round < 4; round++) {
            total += again.inventory.size();
            again.inventory.clear();
            server.pass(10);
        }
        assertEquals(80, total);
        assertEquals(List.of(), cluster.sent(DoubtDelivery.class));
    }

    @Test
    void aFullInventoryTopsUpItsStacksAndWaitsQuietly() {
        cluster.always(ListMailbox.class, query -> MailboxPage.getDefaultInstance());
        fill(alice);
        alice.inventory.put(5, FakeItem.of("BREAD").withAmount(61));
        deliver(alice, BREAD);
        int size = alice.data("held_goods").length;
        for (int i = 0; i < 10; i++) {
            deliver(alice, BREAD);
        }
        server.pass(100);
        assertEquals(64, alice.count("BREAD"));
        assertEquals(size, alice.data("held_goods").length);
        assertEquals(1, alice.chat.size());
        alice.type("mailbox");
        alice.assertTold("Items: 85");
        assertEquals(2, alice.chat.size());
        alice.inventory.remove(0);
        alice.inventory.remove(1);
        server.pass(10);
        assertEquals(64 + 85, alice.count("BREAD"));
        assertEquals(0, alice.data("held_goods").length);
    }

    @Test
    void experienceFromTheDeathScreenNeedsNoRoom() {
        fill(alice);
        alice.dead = true;
        deliver(alice, BREAD, Good.newBuilder().setXpPoints(30).build());
        server.pass(20);
        assertEquals(0, alice.xpGiven);
        alice.dead = false;
        server.pass(30);
        assertEquals(30, alice.xpGiven);
        alice.assertTold("Items: 8");
    }

    @Test
    void aHeldItemThatThisServerCannotBuildStaysAndHoldsNothingUp() {
        Deposit.Builder odd =
                Deposit.newBuilder().addGoods(Samples.good(Samples.item("UNKNOWN_THING", 1)));
        alice.setData("held_goods", odd.clone().addGoods(BREAD).build().toByteArray());
        server.plugin.events().joined(alice);
        server.pass(30);
        assertEquals(8, alice.count("BREAD"));
        assertArrayEquals(odd.build().toByteArray(), alice.data("held_goods"));
    }

    @Test
    void aStackOfTheServersOwnWaitsWhole() {
        fill(alice);
        FakeItem helmet = Samples.elite("IRON_HELMET").withDamage(7).withExtra("trim");
        server.plugin.heldGoods().give(alice, helmet);
        alice.inventory.remove(3);
        server.pass(10);
        assertEquals(helmet, alice.inventory.get(3));
    }

    @Test
    void givesNothingOfADeliveryThatItCannotGiveWhole() {
        deliver(alice, BREAD, Samples.good(Samples.item("UNKNOWN_THING", 1)));
        deliver(alice, BREAD, Good.newBuilder().setMoney(5).build());
        assertEquals(0, alice.count("BREAD"));
        assertEquals(
                List.of("CANNOT_GIVE", "CANNOT_GIVE"),
                cluster.bodies(DoubtDelivery.class).stream()
                        .map(doubt -> doubt.getCause().getCode())
                        .toList());
    }

    @Test
    void keepsWhatArrivesOnTheDeathScreenEvenAcrossACrash() {
        alice.dead = true;
        deliver(alice, BREAD);
        server.pass(20);
        assertEquals(0, alice.count("BREAD"));
        server.crashAndRestart();
        FakePlayer back = server.join("Alice");
        server.pass(20);
        assertEquals(8, back.count("BREAD"));
        server.quit(back);
        FakePlayer again = server.join("Alice");
        server.pass(20);
        assertEquals(8, again.count("BREAD"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"@a", "x run op Eve", "a\nop Eve", "{uuid}"})
    void aNameNeverAltersAConsoleCommand(String name) {
        FakePlayer eve = server.join(name);
        deliver(eve, Good.newBuilder().setTrigger("fanfare").build());
        assertEquals("say " + eve.id() + " won", server.consoleCommands.get(0));
    }

    @Test
    void aBedrockNameStaysOneWord() {
        deliver(server.join(".Big Bob"), Good.newBuilder().setTrigger("fanfare").build());
        assertEquals("say .Big_Bob won", server.consoleCommands.get(0));
    }

    @Test
    void tellsOfEveryOpenCaseOnJoinEvenIfTheClusterWasAway() {
        cluster.always(
                ListCases.class,
                query ->
                        query.getAfter().isEmpty()
                                ? CasePage.newBuilder()
                                        .addCases(Case.newBuilder().setCaseId("case-1"))
                                        .setNext("more")
                                        .build()
                                : CasePage.newBuilder()
                                        .addCases(Case.newBuilder().setCaseId("case-2"))
                                        .build());
        cluster.unreachable = true;
        FakePlayer bob = server.join("Bob");
        server.pass(300);
        bob.assertTold("unavailable");
        cluster.unreachable = false;
        server.pass(300);
        bob.assertTold("case-1");
        bob.assertTold("case-2");
        assertTrue(cluster.last(ListCases.class).body().getOfSubject());
    }

    @Test
    void countsWhatWaitsHereAndElsewhere() {
        cluster.always(
                ListMailbox.class,
                query ->
                        MailboxPage.newBuilder()
                                .addDeliveries(Delivery.getDefaultInstance())
                                .addDeliveries(Delivery.newBuilder().setRealm("skyblock"))
                                .build());
        alice.type("mailbox");
        alice.assertTold("2, of which 1 on other servers");
    }

    @Test
    void placeholdersComeFromTheCache() {
        cluster.always(
                GetCratePlaceholders.class,
                query ->
                        CratePlaceholders.newBuilder()
                                .setCrateKeys(query.getCrate())
                                .setCrateKeysUsed("9")
                                .build());
        Placeholders placeholders = server.plugin.placeholders();
        assertEquals(Optional.of(""), placeholders.value(alice.id(), "crate_keys_my_vote"));
        server.pass(2);
        assertEquals(Optional.of("my_vote"), placeholders.value(alice.id(), "crate_keys:my_vote"));
        assertEquals(Optional.of("9"), placeholders.value(alice.id(), "CRATE_KEYS_USED_my_vote"));
        assertEquals(Optional.empty(), placeholders.value(alice.id(), "nonsense"));
    }
}
