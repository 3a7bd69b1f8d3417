package lootworks.plugin.crates;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.Text;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.platform.Place;
import lootworks.v1.CancelOpening;
import lootworks.v1.CrateClick;
import lootworks.v1.CrateFloatingReward;
import lootworks.v1.CrateHologram;
import lootworks.v1.CrateList;
import lootworks.v1.CrateMenu;
import lootworks.v1.CrateMenuSlot;
import lootworks.v1.CrateNpc;
import lootworks.v1.CratePermissions;
import lootworks.v1.CratePreview;
import lootworks.v1.CratePrize;
import lootworks.v1.CrateStats;
import lootworks.v1.GetCrateMenu;
import lootworks.v1.GetCratePreview;
import lootworks.v1.GetCrateStats;
import lootworks.v1.GetFragmentSources;
import lootworks.v1.GiveKeys;
import lootworks.v1.ListCrates;
import lootworks.v1.LookUpName;
import lootworks.v1.NameOwner;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.OpeningReserved;
import lootworks.v1.OpeningRevealed;
import lootworks.v1.PressCrateButton;
import lootworks.v1.RemoveKeys;
import lootworks.v1.ReserveOpening;
import lootworks.v1.RevealOpening;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CratesTest {
    private static final CratePrize PRIZE =
            CratePrize.newBuilder()
                    .setId("wings")
                    .setName("&dSecret wings")
                    .setItem(Samples.item("ELYTRA", 1))
                    .build();
    private static final OpeningRevealed REVEALED =
            OpeningRevealed.newBuilder().addPrizes(PRIZE).addMilestones(10).build();

    private FakeServer server;
    private FakeCluster cluster;
    private FakePlayer alice;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
        cluster.always(
                ListCrates.class, query -> CrateList.newBuilder().addCrates(stats(3)).build());
        cluster.always(
                GetCratePreview.class,
                query ->
                        CratePreview.newBuilder()
                                .setCrate("vote")
                                .setPage(query.getPage())
                                .setPageCount(2)
                                .addRewards(
                                        CrateFloatingReward.newBuilder()
                                                .setOffset(Stage.offset(1, 0, 3))
                                                .setItem(
                                                        Samples.item(
                                                                        query.getPage() == 0
                                                                                ? "BREAD"
                                                                                : "TORCH",
                                                                        8)
                                                                .addLore("&7Chance: 70%")))
                                .setNpc(CrateNpc.newBuilder().setName("Keeper"))
                                .setHologram(CrateHologram.newBuilder().addLines("&aKeys: 3"))
                                .build());
        alice = server.join("Alice");
    }

    private static CrateStats stats(long keys) {
        return CrateStats.newBuilder().setCrate("vote").setKeys(keys).setMaxOpenAtOnce(64).build();
    }

    private void reserve(int cards) {
        alice.type("tw crate open vote");
        OpeningReserved.Builder opening =
                OpeningReserved.newBuilder()
                        .setOpeningId("o1")
                        .setCrate("vote")
                        .addPrizes(PRIZE)
                        .setExpiresAtMs(server.elapsedMs() + 60_000);
        for (int i = 0; i < cards; i++) {
            opening.getCardsBuilder()
                    .setBack(Samples.item("PAPER", 1))
                    .addCards(Stage.offset(i, 0, 3));
        }
        cluster.answer(cluster.last(ReserveOpening.class), opening.build());
        server.settle();
    }

    private FakePlayer.Seen prop(String text) {
        return alice.props.stream()
                .filter(seen -> seen.text().equals(text) && seen.clicked() != null)
                .findFirst()
                .orElseThrow();
    }

    private List<String> shownItems() {
        return alice.props.stream()
                .filter(seen -> seen.item() != null)
                .map(seen -> seen.item().material())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 6})
    void nothingOfThePrizeShowsBeforeTheRevealIsApplied(int cards) {
        reserve(cards);
        for (int tick = 0; tick < 700; tick++) {
            server.pass(1);
            assertFalse(
                    (alice.props.toString() + alice.chat + alice.actionBars)
                            .matches("(?s).*(ELYTRA|wings).*"));
        }
        assertEquals(1, Set.copyOf(cluster.sent(RevealOpening.class)).size());
        cluster.answer(cluster.last(RevealOpening.class), REVEALED);
        server.settle();
        assertEquals(List.of("ELYTRA"), shownItems());
        alice.assertTold("You won Secret wings!");
        alice.assertTold("10 openings");
        assertEquals(Map.of(), alice.inventory, "A prize comes only as a delivery.");
        server.pass(70);
        assertEquals(List.of(), alice.props);
    }

    @Test
    void onlyOneCardTurnsAndItsNumberIsSent() {
        reserve(6);
        List<FakePlayer.Seen> cards = List.copyOf(alice.props);
        cards.get(3).clicked().run();
        cards.get(4).clicked().run();
        server.settle();
        assertEquals(
                List.of(RevealOpening.newBuilder().setOpeningId("o1").setCard(4).build()),
                cluster.bodies(RevealOpening.class));
        cluster.answer(cluster.last(RevealOpening.class), REVEALED);
        server.settle();
        assertEquals(cards.get(3).place(), alice.props.get(0).place());
    }

    @Test
    void aRefundStopsTheShow() {
        reserve(6);
        cluster.notice(
                Worker.CRATES,
                alice.id(),
                OpeningRefunded.newBuilder().setOpeningId("an earlier one").build());
        server.settle();
        assertEquals(6, alice.props.size());
        cluster.notice(
                Worker.CRATES, alice.id(), OpeningRefunded.newBuilder().setOpeningId("o1").build());
        server.pass(700);
        assertEquals(List.of(), alice.props);
        assertEquals(List.of(), cluster.sent(RevealOpening.class));
        alice.assertTold("used no key");
    }

    @Test
    void quittingInTheShowRefundsAndLeavesNothingBehind() {
        reserve(0);
        server.quit(alice);
        server.pass(60);
        assertEquals(List.of(), alice.props);
        assertEquals(List.of(), cluster.sent(RevealOpening.class));
        assertEquals(1, cluster.sent(CancelOpening.class).size());
    }

    @Test
    void aSecondOpeningIsRefusedHere() {
        reserve(6);
        alice.type("tw crate open vote");
        alice.assertTold("already opening");
        assertEquals(1, cluster.sent(ReserveOpening.class).size());
    }

    @Test
    void clickingWithNoKeyCostsOneRequestAndANewKeyWorksAtOnce() {
        cluster.always(GetCrateStats.class, query -> stats(0));
        alice.type("tw crate open vote");
        cluster.refuse(cluster.last(ReserveOpening.class), "NO_KEY", "&cVote first.", stats(0));
        server.settle();
        for (int i = 0; i < 5; i++) {
            alice.type("tw crate open vote");
        }
        assertEquals(Collections.nCopies(6, "Vote first."), alice.chat);
        assertEquals(1, cluster.sent(ReserveOpening.class).size());
        cluster.always(GetCrateStats.class, query -> stats(1));
        alice.type("tw crate open vote");
        assertEquals(2, cluster.sent(ReserveOpening.class).size());
    }

    @ParameterizedTest
    @CsvSource({"5, 0, 0, 5", "500, 1, 0, 64", "7, 3, 0, 2", "9, 1, 4, 4"})
    void openingAllUsesWhatTheKeysPayFor(long keys, int keysPerOpening, long limit, int count) {
        cluster.always(
                GetCrateStats.class,
                query ->
                        stats(keys).toBuilder()
                                .setKeysPerOpening(keysPerOpening)
                                .setOpeningLimit(limit)
                                .build());
        cluster.always(
                ReserveOpening.class, command -> REVEALED.toBuilder().addPrizes(PRIZE).build());
        alice.type("crate open vote all");
        assertEquals(
                ReserveOpening.newBuilder()
                        .setCrate("vote")
                        .setCount(count)
                        .setPlayerName("Alice")
                        .setRevealNow(true)
                        .setPermissions(CratePermissions.getDefaultInstance())
                        .build(),
                cluster.last(ReserveOpening.class).body());
        alice.assertTold("Secret wings 2 times");
    }

    @Test
    void aMenuDoesWhatEachSlotSaysAndARewardNothing() {
        cluster.always(
                GetCrateMenu.class,
                query ->
                        CrateMenu.newBuilder()
                                .setCrate(query.getCrate())
                                .setTitle("&aPage " + query.getPage())
                                .setRows(3)
                                .addSlots(slot(0).setReward("wings"))
                                .addSlots(slot(1).setClick(CrateClick.CRATE_CLICK_MENU).setPage(1))
                                .addSlots(
                                        slot(2).setClick(CrateClick.CRATE_CLICK_OPEN)
                                                .setButton("b"))
                                .addSlots(slot(3).setItem(Samples.item("UNKNOWN_THING", 500)))
                                .build());
        alice.type("typewriter crate menu vote");
        alice.click(0);
        alice.clickInventory(0);
        assertEquals(1, cluster.sent(GetCrateMenu.class).size());
        assertEquals(List.of(), cluster.sent(PressCrateButton.class));
        assertEquals("BARRIER", alice.menu.icons().get(3).material());
        alice.click(1);
        assertEquals("Page 1", Text.plain(alice.menu.title()));
        alice.click(2);
        assertNull(alice.menu);
        assertEquals("b", cluster.last(PressCrateButton.class).body().getButton());
        cluster.answer(cluster.last(PressCrateButton.class), null);
        server.settle();
        assertEquals("vote", cluster.last(ReserveOpening.class).body().getCrate());

        alice.type("crates");
        cluster.never(GetCrateMenu.class);
        alice.click(1);
        alice.pressEscape();
        cluster.answer(cluster.last(GetCrateMenu.class), CrateMenu.newBuilder().setRows(1).build());
        server.settle();
        assertNull(alice.menu, "A late page must not open a menu that was closed.");
    }

    private static CrateMenuSlot.Builder slot(int number) {
        return CrateMenuSlot.newBuilder()
                .setSlot(number)
                .setCrate("vote")
                .setItem(Samples.item("CHEST", 1));
    }

    @Test
    void aPreviewTurnsPagesAndGoesWhenThePlayerWalksAway() {
        alice.type("tw crate preview vote");
        assertEquals(new Place("world", -0.5, 65.62, 3.5, 180, 0), alice.props.get(0).place());
        assertTrue(
                alice.props.stream()
                        .map(FakePlayer.Seen::text)
                        .toList()
                        .containsAll(List.of("Keeper", "Keys: 3")));
        alice.props.get(0).clicked().run();
        alice.assertTold("Chance: 70%");
        prop("Next").clicked().run();
        server.settle();
        assertEquals(List.of("TORCH", "ARROW", "BARRIER"), shownItems());
        alice.place = new Place("world", 50, 64, 0);
        server.pass(11);
        assertEquals(List.of(), alice.props);
    }

    @Test
    void keysGoToOneOrManyWithTheDefaultsOfTheCommand() {
        cluster.always(GiveKeys.class, command -> stats(command.getAmount()));
        cluster.always(
                LookUpName.class,
                query ->
                        NameOwner.newBuilder()
                                .setPlayer(new UUID(0, 9).toString())
                                .setName("Carol")
                                .build());
        FakePlayer bob = server.join("Bob");
        alice.type("tw crate give vote");
        assertEquals(List.of(), cluster.sent(GiveKeys.class));

        alice.operator = true;
        for (String rest : List.of("", " 5", " Bob", " 2 carol", " -3", " 0 Bob", " 1 @nonsense")) {
            alice.type("tw crate give vote" + rest);
        }
        assertEquals(
                List.of(
                        alice.id() + " 1",
                        alice.id() + " 5",
                        bob.id() + " 1",
                        new UUID(0, 9) + " 2"),
                cluster.sent(GiveKeys.class).stream()
                        .map(sent -> sent.header().getSubject() + " " + sent.body().getAmount())
                        .toList());
        assertEquals("Alice", cluster.last(GiveKeys.class).header().getActor());
        bob.assertTold("You received keys for vote: 1");

        server.type(server.console, "tw crate remove vote");
        server.console.assertTold("Name one");
        server.type(server.console, "tw crate remove vote 2 @a");
        assertEquals(2, cluster.sent(RemoveKeys.class).size());
        assertEquals(List.of("vote"), server.complete(alice, "tw crate give v"));
    }

    @Test
    void clicksDuringAnOutageSendOneQuestionToLearnOfItsEnd() {
        int before = cluster.sent(GetFragmentSources.class).size();
        cluster.unreachable = true;
        for (int i = 0; i < 5; i++) {
            alice.type("crates");
        }
        cluster.unreachable = false;
        server.settle();
        assertEquals(before + 1, cluster.sent(GetFragmentSources.class).size());
    }

    @Test
    void theBaseNodeGuardsEveryCommandAndAnOutageTakesNothing() {
        alice.permissions.put("typewriter.crate", false);
        alice.type("tw crate open vote");
        alice.permissions.clear();
        cluster.unreachable = true;
        alice.type("tw crate open vote");
        cluster.unreachable = false;
        server.pass(100);
        assertEquals(List.of(), cluster.sent(ReserveOpening.class));
        alice.assertTold("You may not");
        alice.assertTold("Nothing was taken");
    }
}
