package lootworks.plugin.workshop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import lootworks.client.FakeCluster;
import lootworks.plugin.Events;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.items.Tags;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.v1.DescribeWorkshop;
import lootworks.v1.DrawCustomItem;
import lootworks.v1.Item;
import lootworks.v1.ListCustomItems;
import lootworks.v1.Refusal;
import lootworks.v1.RepairItem;
import lootworks.v1.ScrapItems;
import lootworks.v1.ScrapReport;
import lootworks.v1.ScrappedStack;
import lootworks.v1.Stake;
import lootworks.v1.UnbindItem;
import lootworks.v1.WorkshopItem;
import lootworks.v1.WorkshopTerms;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkshopTest {
    private static final FakeItem SWORD = Samples.elite("IRON_SWORD").withDamage(250);
    private static final FakeItem SCRAP = Samples.custom("PAPER", Samples.SCRAP).withAmount(5);

    private FakeServer server;
    private FakeCluster cluster;
    private FakePlayer alice;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
        Samples.stockWorkshop(cluster);
        alice = server.join("Alice");
        alice.inventory.putAll(Map.of(0, SWORD, 1, SCRAP));
        alice.save(evidence -> {});
    }

    private void pickForRepair() {
        alice.type("em repair");
        alice.clickInventory(1);
        alice.clickInventory(0);
    }

    private void assertNothingTaken(FakePlayer player) {
        assertEquals(Map.of(0, SWORD, 1, SCRAP), player.inventory);
        assertEquals(List.of(), cluster.sent(RepairItem.class));
    }

    @Test
    void aRepairShowsItsResultAndStakesOneScrap() {
        pickForRepair();
        assertEquals(OptionalInt.of(50), alice.menu.icons().get(BenchMenu.PREVIEW).damage());
        assertTrue(alice.iconText(BenchMenu.CONFIRM).contains("restores 200"));
        alice.click(BenchMenu.CONFIRM);
        Stake stake = cluster.last(RepairItem.class).stake();
        assertEquals(
                List.of("IRON_SWORD 1", "PAPER 1"),
                stake.getItemsList().stream()
                        .map(item -> item.getMaterial() + " " + item.getAmount())
                        .toList());
        cluster.answer(
                cluster.last(RepairItem.class),
                WorkshopItem.newBuilder().setItem(stake.getItems(0)).setRepaired(200).build());
        server.settle();
        alice.assertTold("Repaired Iron Sword by 200.");
        assertEquals(
                Map.of(1, SCRAP.withAmount(4)),
                alice.inventory,
                "What a result describes is never given.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "quit", "stop", "kill"})
    void itemsInAnOpenMenuAreNeitherLostNorDoubled(String ending) {
        pickForRepair();
        switch (ending) {
            case "close" -> alice.pressEscape();
            case "quit" -> server.quit(alice);
            case "stop" -> server.plugin.stop();
            default -> alice.save(evidence -> {});
        }
        server.crashAndRestart();
        assertNothingTaken(server.join("Alice"));
    }

    @Test
    void confirmingTwiceStakesOnce() {
        alice.inventory.put(0, SWORD.withAmount(2));
        pickForRepair();
        for (int i = 0; i < 3; i++) {
            server.plugin.events().menuClicked(alice, BenchMenu.CONFIRM, Click.LEFT);
        }
        server.settle();
        alice.click(BenchMenu.CONFIRM);
        assertEquals(1, cluster.sent(RepairItem.class).size());
        assertEquals(4, alice.count("PAPER"));
    }

    @Test
    void anItemThatIsSwappedAtAnyMomentBeforeItIsTakenStakesNothing() {
        int swaps = 0;
        for (int rounds = 0; cluster.sent(RepairItem.class).isEmpty(); rounds++) {
            server.pass(40);
            alice.inventory.put(0, SWORD);
            pickForRepair();
            server.plugin.events().menuClicked(alice, BenchMenu.CONFIRM, Click.LEFT);
            server.work(rounds);
            if (alice.inventory.containsKey(0)) {
                swaps++;
                alice.inventory.put(0, FakeItem.of("IRON_SWORD"));
                server.settle();
                assertEquals(Map.of(0, FakeItem.of("IRON_SWORD"), 1, SCRAP), alice.inventory);
                assertEquals(List.of(), cluster.sent(RepairItem.class));
            }
            server.settle();
        }
        assertTrue(swaps >= 3, "Only " + swaps + " moments were tried.");
    }

    @Test
    void aStakeIsNotSentUntilItsAbsenceIsSaved() {
        pickForRepair();
        alice.saveFails = true;
        alice.click(BenchMenu.CONFIRM);
        server.pass(40);
        server.crashAndRestart();
        assertNothingTaken(server.join("Alice"));
    }

    @Test
    void nothingIsTakenWhileTheWorkerIsSilentOrKafkaIsAway() {
        pickForRepair();
        cluster.never(DescribeWorkshop.class);
        alice.click(BenchMenu.CONFIRM);
        server.pass(220);
        alice.assertTold("No answer came");
        cluster.unreachable = true;
        alice.click(BenchMenu.CONFIRM);
        alice.assertTold("unavailable");
        assertNothingTaken(alice);
    }

    @Test
    void aRefusalIsExplainedAndNothingIsRefundedHere() {
        alice.locale = Locale.forLanguageTag("pt-BR");
        pickForRepair();
        alice.click(BenchMenu.CONFIRM);
        cluster.refuse(cluster.last(RepairItem.class), "NOT_SCRAP", "That is not scrap.", null);
        server.settle();
        alice.assertTold("Isso não é sucata.");
        assertEquals(0, alice.count("IRON_SWORD"));
    }

    @Test
    void theScrapperTakesEachStackOnceAndSaysWhyOneCameBack() {
        alice.inventory.put(2, FakeItem.of("DIRT"));
        alice.permissions.put(Soulbind.BYPASS, true);
        alice.type("em scrap");
        List.of(0, 0, 0, 1, 2).forEach(alice::clickInventory);
        alice.assertTold("not an Elite item");
        assertTrue(alice.iconText(ScrapMenu.CONFIRM).matches("(?s).*: 6\n.*75%.*"));
        alice.click(ScrapMenu.CONFIRM);
        var sent = cluster.last(ScrapItems.class);
        assertEquals(
                List.of(1, 5), sent.stake().getItemsList().stream().map(Item::getAmount).toList());
        assertEquals(List.of(Soulbind.BYPASS), sent.body().getPermissionsList());
        cluster.answer(
                sent,
                ScrapReport.newBuilder()
                        .setSuccesses(4)
                        .setFailures(1)
                        .addStacks(
                                ScrappedStack.newBuilder()
                                        .setRefusal(
                                                Refusal.newBuilder()
                                                        .setCode("NOT_OWNER")
                                                        .setMessage("It is <red>Bob's.")))
                        .addStacks(ScrappedStack.getDefaultInstance())
                        .build());
        server.settle();
        alice.assertTold("Successes: 4. Failures: 1.");
        alice.assertTold("Iron Sword comes back: It is <red>Bob's.");
    }

    @Test
    void theUnbinderWarnsOfAWastedScroll() {
        alice.inventory.put(2, Samples.custom("PAPER", Samples.SCROLL));
        alice.type("em");
        alice.click(16);
        List.of(0, 1, 2).forEach(alice::clickInventory);
        alice.assertTold("Choose an Elite item");
        assertTrue(alice.iconText(BenchMenu.CONFIRM).contains("not bound"));
        alice.click(BenchMenu.CONFIRM);
        assertEquals(
                Samples.SCROLL,
                cluster.last(UnbindItem.class).stake().getItems(1).getCustomItemId());
    }

    @Test
    void aBoundItemIsItsOwnersAloneUnlessSoulbindIsOff() {
        Events events = server.plugin.events();
        GameItem bound = SWORD.withTag(Tags.OWNER, alice.id().toString());
        FakePlayer bob = server.join("Bob");
        assertEquals(
                List.of(true, false, true, false, true),
                List.of(
                        events.mayHave(alice, bound),
                        events.mayHave(bob, bound),
                        events.mayHave(bob, SWORD),
                        events.mayTrade(alice, bound),
                        events.mayTrade(alice, SWORD)));
        bob.permissions.put(Soulbind.BYPASS, true);
        assertTrue(events.mayHave(bob, bound));
        bob.permissions.clear();
        cluster.always(
                DescribeWorkshop.class,
                query -> WorkshopTerms.newBuilder().setSoulbindDisabled(true).build());
        server.type(server.console, "lootworks reload");
        assertTrue(events.mayHave(bob, bound));
    }

    @Test
    void anItemsPotionEffectsWorkOnlyForItsOwner() {
        GameItem blade =
                SWORD.withTag(Tags.OWNER, alice.id().toString())
                        .withTag(Tags.CONTINUOUS_EFFECTS, "SPEED,1,self,continuous:nonsense:")
                        .withTag(Tags.ON_HIT_EFFECTS, "poison,0,target,onHit:");
        FakePlayer bob = server.join("Bob");
        alice.inventory.put(0, blade);
        bob.inventory.put(0, blade);
        server.pass(20);
        server.plugin.events().struck(alice, bob);
        server.plugin.events().struck(bob, alice);
        assertEquals(List.of("speed 1"), alice.effects);
        assertEquals(List.of("poison 0"), bob.effects);
    }

    @Test
    void aDrawSendsThePermissionsThatThePlayerHas() {
        alice.permissions.put("vip", true);
        server.type(server.console, "lootworks item draw Alice 30");
        assertEquals(
                DrawCustomItem.newBuilder().setLevel(30).addPermissions("vip").build(),
                cluster.last(DrawCustomItem.class).body());
    }

    @Test
    void aDrawThatABossRolledIsNotLostWhileTheWorkshopIsSilent() {
        cluster.never(ListCustomItems.class);
        server.type(server.console, "lootworks item draw Alice 30");
        server.pass(220);
        assertEquals(
                DrawCustomItem.newBuilder().setLevel(30).build(),
                cluster.last(DrawCustomItem.class).body());
    }
}
