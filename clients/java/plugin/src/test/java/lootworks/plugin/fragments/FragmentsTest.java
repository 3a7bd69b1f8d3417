package lootworks.plugin.fragments;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.Events;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Kill;
import lootworks.v1.BlockBroken;
import lootworks.v1.FragmentBonus;
import lootworks.v1.FragmentSource;
import lootworks.v1.FragmentSources;
import lootworks.v1.FragmentsBalance;
import lootworks.v1.FragmentsEarned;
import lootworks.v1.FragmentsOutcome;
import lootworks.v1.FragmentsTop;
import lootworks.v1.FragmentsTopEntry;
import lootworks.v1.GetFragmentSources;
import lootworks.v1.GetFragments;
import lootworks.v1.GetFragmentsTop;
import lootworks.v1.Good;
import lootworks.v1.ListMailbox;
import lootworks.v1.LookUpName;
import lootworks.v1.MailboxPage;
import lootworks.v1.MobKilled;
import lootworks.v1.SendFragments;
import lootworks.v1.SpendFragments;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FragmentsTest {
    private static final BlockPos SPOT = new BlockPos("world", 15, -1, -17);

    private FakeServer server;
    private FakeCluster cluster;
    private Events events;
    private FakePlayer alice;

    @BeforeEach
    void start(@TempDir Path folder) {
        server = new FakeServer(folder);
        cluster = server.cluster;
        cluster.always(
                GetFragmentSources.class,
                query ->
                        FragmentSources.newBuilder()
                                .addBlocks(FragmentSource.newBuilder().setName("STONE"))
                                .addEntities(FragmentSource.newBuilder().setName("PIG"))
                                .addBonuses(FragmentBonus.newBuilder().setPermission("yrankup.vip"))
                                .addBonuses(FragmentBonus.newBuilder().setPermission("yrankup.mvp"))
                                .addWorldBlacklist("Lobby")
                                .setStackMetadata("stacked")
                                .build());
        cluster.always(
                GetFragments.class,
                query -> FragmentsBalance.newBuilder().setThousandths(12_500).build());
        join();
    }

    private void join() {
        events = server.plugin.events();
        alice = server.join("Alice");
    }

    /** Returns how many blocks have been reported so far. */
    private int mine(BlockPos... blocks) {
        Stream.of(blocks).forEach(block -> events.blockBroken(alice, block, "STONE"));
        server.pass(3);
        cluster.endBlockWindow();
        return cluster.bodies(BlockBroken.class).stream()
                .mapToInt(event -> Math.max(1, event.getCount()))
                .sum();
    }

    @Test
    void aListedBlockIsReportedWithItsWorldAndBonuses() {
        alice.permissions.put("yrankup.vip", true);
        events.blockBroken(alice, SPOT.plus(1, 0, 0), "DIRT");
        assertEquals(1, mine(SPOT, new BlockPos("lobby", 0, 0, 0)));
        BlockBroken event = cluster.last(BlockBroken.class).body();
        assertEquals("world [yrankup.vip]", event.getWorld() + " " + event.getPermissionsList());
        cluster.notice(
                Worker.FRAGMENTS,
                alice.id(),
                FragmentsEarned.newBuilder()
                        .setOutcome(FragmentsOutcome.FRAGMENTS_OUTCOME_PAID)
                        .setThousandths(5_500)
                        .setBalanceThousandths(18_000)
                        .setBonusPercent(10)
                        .build());
        server.settle();
        server.pass(1);
        assertEquals(List.of("+5.5 fragments +10% (18)"), alice.actionBars);
    }

    @Test
    void theMaterialsOfOneWindowAreShownAsOneTotal() {
        for (long balance : List.of(2_000L, 4_000L)) {
            cluster.notice(
                    Worker.FRAGMENTS,
                    alice.id(),
                    FragmentsEarned.newBuilder()
                            .setOutcome(FragmentsOutcome.FRAGMENTS_OUTCOME_PAID)
                            .setThousandths(2_000)
                            .setBalanceThousandths(balance)
                            .build());
        }
        server.settle();
        server.pass(1);
        assertEquals(List.of("+4 fragments (4)"), alice.actionBars);
    }

    @Test
    void aPlacedBlockPaysNothingEvenAfterARestart() {
        events.blockPlaced(SPOT);
        server.crashAndRestart();
        join();
        assertEquals(0, mine(SPOT));
        assertEquals(4, mine(SPOT, SPOT.plus(16, 0, 0), SPOT.plus(0, 16, 0), SPOT.plus(0, 0, 1)));
    }

    @Test
    void aPistonCannotWashAPlacedBlock() {
        // Placed, natural, placed: pushed over the border of a chunk.
        List<BlockPos> row = List.of(SPOT.plus(-2, 0, 0), SPOT.plus(-1, 0, 0), SPOT);
        events.blockPlaced(row.get(0));
        events.blockPlaced(row.get(2));
        events.blocksMoved(row, 1, 0, 0);
        assertEquals(0, mine(SPOT.plus(-1, 0, 0), SPOT.plus(1, 0, 0)));
        assertEquals(1, mine(SPOT));
    }

    @Test
    void aFallingBlockSaysWhetherItWasPlaced() {
        events.blockPlaced(SPOT);
        assertTrue(events.blockRemoved(SPOT));
        assertFalse(events.blockRemoved(SPOT));
    }

    @Test
    void aBlockThatIsReportedTwiceCountsOnce() {
        assertEquals(2, mine(SPOT, SPOT.plus(1, 0, 0), SPOT, SPOT.plus(1, 0, 0)));
        events.blockPlaced(SPOT);
        assertEquals(2, mine(SPOT, SPOT), "The second report must not pass for a natural block.");
    }

    @Test
    void creativeEarnsNothing() {
        alice.creative = true;
        events.mobKilled(alice, new Kill(UUID.randomUUID(), "PIG", alice.place));
        assertEquals(0, mine(SPOT));
        assertEquals(List.of(), cluster.sent(MobKilled.class));
    }

    @ParameterizedTest
    @CsvSource({"50, 49, 1", "50, 0, 50", "50, 45, 5", "50, 80, 1", "1, 0, 1"})
    void onlyThoseThatDiedPay(int stack, int survivors, int died) {
        alice.sneaking = true;
        events.mobKilled(
                alice,
                new Kill(
                        UUID.randomUUID(),
                        "PIG",
                        alice.place,
                        key -> key.equals("stacked") ? OptionalInt.of(stack) : OptionalInt.empty(),
                        key -> survivors));
        server.pass(3);
        assertEquals(
                List.of(
                        MobKilled.newBuilder()
                                .setEntity("PIG")
                                .setWorld("world")
                                .setStack(died)
                                .setSneaking(true)
                                .build()),
                cluster.bodies(MobKilled.class));
    }

    @Test
    void payTakesEitherDecimalSignAndRefusesTheRestHere() {
        cluster.always(
                SendFragments.class,
                command -> FragmentsBalance.newBuilder().setThousandths(12_500).build());
        FakePlayer bob = server.join("Bob");
        for (String rest :
                List.of(
                        "Bob 2.5",
                        "Bob 0,125",
                        "Bob 1,0000",
                        "Bob 1,000",
                        "Bob 1.000",
                        "Bob -1",
                        "Bob 0",
                        "Bob 0.0001",
                        "Bob 1e3",
                        "Bob NaN",
                        "Bob 13",
                        "Alice 1",
                        "@a 1",
                        UUID.randomUUID() + " 1")) {
            alice.type("fragments pay " + rest);
        }
        assertEquals(
                List.of(2_500L, 125L, 1_000L),
                cluster.bodies(SendFragments.class).stream()
                        .map(SendFragments::getThousandths)
                        .toList());
        alice.assertTold("two ways");
        alice.assertTold("not enough");
        bob.assertTold("Alice paid you 2.5 fragments.");
    }

    @Test
    void aNameInAnotherLetterCaseIsLeftToTheCluster() {
        server.join("Steve");
        server.join("steve");
        alice.type("fragments pay STEVE 1");
        cluster.refuse(
                cluster.last(LookUpName.class),
                "AMBIGUOUS_NAME",
                "Two players have this name.",
                null);
        server.settle();
        alice.assertTold("Two players");
        assertEquals(List.of(), cluster.sent(SendFragments.class));
    }

    @Test
    void theLeaderboardNamesPlayersOfOtherServers() {
        cluster.always(
                GetFragmentsTop.class,
                query ->
                        FragmentsTop.newBuilder()
                                .addEntries(
                                        FragmentsTopEntry.newBuilder()
                                                .setPlayer(UUID.randomUUID().toString())
                                                .setThousandths(1_234_500))
                                .addEntries(
                                        FragmentsTopEntry.newBuilder()
                                                .setPlayer(alice.id().toString())
                                                .setThousandths(1))
                                .build());
        cluster.always(
                ListMailbox.class, query -> MailboxPage.newBuilder().setName("Carol").build());
        alice.locale = Locale.forLanguageTag("pt-BR");
        alice.type("fragmentos top");
        assertEquals(List.of("Mais fragmentos", "1. Carol 1.234,5", "2. Alice 0,001"), alice.chat);
    }

    @Test
    void aRankIsBoughtWithItsPriceAndOnlyFromTheConsole() {
        alice.operator = true;
        alice.type("fragments charge Alice 0.5 op Alice");
        server.type(server.console, "fragments charge Alice 10 lp user {player} promote ranks");
        assertEquals(
                List.of(
                        SpendFragments.newBuilder()
                                .setThousandths(10_000)
                                .setReason("charge")
                                .addGoods(
                                        Good.newBuilder()
                                                .setConsoleCommand("lp user Alice promote ranks"))
                                .build()),
                cluster.bodies(SpendFragments.class));
        cluster.refuse(cluster.last(SpendFragments.class), "NOT_ENOUGH", "", null);
        server.settle();
        alice.assertTold("not enough fragments");
        assertEquals(List.of(), server.consoleCommands);
    }
}
