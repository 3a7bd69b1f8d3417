package lootworks.plugin.enchanting;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import lootworks.client.FakeCluster;
import lootworks.client.Worker;
import lootworks.plugin.Events;
import lootworks.plugin.fake.FakeEconomy;
import lootworks.plugin.fake.FakeItem;
import lootworks.plugin.fake.FakePlayer;
import lootworks.plugin.fake.FakeServer;
import lootworks.plugin.fake.Samples;
import lootworks.plugin.items.Tags;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.Kill;
import lootworks.plugin.platform.Place;
import lootworks.v1.AttemptEnchant;
import lootworks.v1.ChallengeStatus;
import lootworks.v1.CoinBalance;
import lootworks.v1.EnchantAnnouncement;
import lootworks.v1.EnchantOutcome;
import lootworks.v1.EnchantQuote;
import lootworks.v1.EnchantReport;
import lootworks.v1.EndChallenge;
import lootworks.v1.GetChallenge;
import lootworks.v1.GiveCoins;
import lootworks.v1.Item;
import lootworks.v1.MagicWeapon;
import lootworks.v1.QuoteEnchant;
import lootworks.v1.RenewChallenge;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnchantingTest {
    private static final String ARENA =
            "challenges: {arenas: ['arena 100 70 100'], seconds: 60, radius: 4}";

    @TempDir Path folder;
    private FakeServer server;
    private FakeCluster cluster;
    private FakePlayer alice;
    private EnchantQuote quote =
            EnchantQuote.newBuilder()
                    .setPrice(14_641)
                    .setSuccessPercent(36)
                    .setCriticalPercent(1)
                    .setChallengePercent(19)
                    .setFailurePercent(44)
                    .setBalance(CoinBalance.newBuilder().setCoins(20_000).setCurrencyName("Coins"))
                    .build();

    private void start(String... config) {
        server = new FakeServer(folder, config);
        cluster = server.cluster;
        Samples.stockWorkshop(cluster);
        cluster.always(QuoteEnchant.class, query -> quote);
        cluster.always(GetChallenge.class, query -> ChallengeStatus.getDefaultInstance());
        cluster.always(
                RenewChallenge.class,
                renewal ->
                        report(EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE, renewal.getChallengeId()));
        cluster.always(
                EndChallenge.class,
                end -> report(EnchantOutcome.ENCHANT_OUTCOME_FAILURE, end.getChallengeId()));
        alice = server.join("Alice");
    }

    private static EnchantReport report(EnchantOutcome outcome, String id) {
        return EnchantReport.newBuilder()
                .setOutcome(outcome)
                .setChallengeId(id)
                .setRenewEveryMs(1_000)
                .setItem(Samples.item("IRON_SWORD", 1))
                .build();
    }

    private static void pick(FakePlayer player) {
        player.inventory.putAll(
                Map.of(
                        0,
                        Samples.elite("IRON_SWORD").withTag(Tags.MAGIC_WEAPON, "wand"),
                        1,
                        FakeItem.of("ENCHANTED_BOOK").withEnchantments(Map.of("sharpness", 1)),
                        2,
                        Samples.custom("PAPER", Samples.TICKET).withAmount(3)));
        player.type("em enchant");
        List.of(2, 1, 0).forEach(player::clickInventory);
    }

    private void attempt(FakePlayer player) {
        pick(player);
        player.click(EnchantMenu.CONFIRM);
    }

    private void becomeChallenge(String id) {
        cluster.answer(
                cluster.last(AttemptEnchant.class),
                report(EnchantOutcome.ENCHANT_OUTCOME_CHALLENGE, id));
        server.settle();
    }

    private void startFight(String... config) {
        start(config);
        attempt(alice);
        becomeChallenge("c1");
    }

    /** The client may report a loss too, so each ending counts once. */
    private List<String> endings() {
        return cluster.bodies(EndChallenge.class).stream()
                .map(end -> end.getEnding().name().replace("CHALLENGE_ENDING_", ""))
                .distinct()
                .toList();
    }

    private FakeServer.Mob opponent() {
        return server.opponents.get(server.opponents.size() - 1);
    }

    @Test
    void theMenuShowsThePriceAndFourOddsAndBuysAtThatPrice() {
        start(ARENA, "providers: ['other:zap']");
        server.otherPlugins.add("EliteMobs");
        pick(alice);
        assertEquals(
                "Enchant\nPrice: 14,641 Coins\nYou have: 20,000\nSuccess: 36%\nChallenge: 19%\nFailure: 44%\nItem destroyed: 1%",
                alice.iconText(EnchantMenu.CONFIRM));
        alice.click(EnchantMenu.CONFIRM);
        var sent = cluster.last(AttemptEnchant.class);
        assertEquals(
                AttemptEnchant.newBuilder()
                        .setPrice(14_641)
                        .addAllProviders(List.of("other:zap", "elitemobs"))
                        .setMagicWeapon(MagicWeapon.MAGIC_WEAPON_WAND)
                        .setPlayerName("Alice")
                        .build(),
                sent.body());
        assertEquals(
                List.of("IRON_SWORD", "ENCHANTED_BOOK", "PAPER"),
                sent.stake().getItemsList().stream().map(Item::getMaterial).toList());
        assertEquals(Set.of(2), alice.inventory.keySet());
        assertEquals(2, alice.count("PAPER"));
    }

    @Test
    void termsThatChangedOrCannotBePaidTakeNothing() {
        start(ARENA);
        pick(alice);
        quote = quote.toBuilder().setSuccessPercent(20).setFailurePercent(60).build();
        alice.click(EnchantMenu.CONFIRM);
        alice.assertTold("odds have changed");
        assertTrue(alice.iconText(EnchantMenu.CONFIRM).contains("Success: 20%"));
        quote = quote.toBuilder().setBalance(CoinBalance.newBuilder().setCoins(5)).build();
        alice.click(EnchantMenu.CONFIRM);
        alice.assertTold("not enough coins");
        assertEquals(List.of(), cluster.sent(AttemptEnchant.class));
        assertEquals(3, alice.inventory.size());
    }

    @Test
    void aQuoteForEarlierPicksIsNeverShown() {
        start(ARENA);
        pick(alice);
        cluster.never(QuoteEnchant.class);
        alice.clickInventory(2);
        var stale = cluster.last(QuoteEnchant.class);
        alice.clickInventory(2);
        cluster.answer(stale, quote);
        server.settle();
        assertEquals("One moment...", alice.iconText(EnchantMenu.CONFIRM));
        cluster.refuse(
                cluster.last(QuoteEnchant.class), "LEVEL_CAP", "Sharpness stops at 100.", null);
        server.settle();
        assertTrue(alice.iconText(EnchantMenu.CONFIRM).contains("Sharpness stops at 100."));
    }

    @Test
    void outsideMoneyIsStakedWithTheItems() {
        start(ARENA);
        FakeEconomy economy = new FakeEconomy();
        economy.money = 15_000;
        server.economy = economy;
        quote =
                quote.toBuilder()
                        .setBalance(CoinBalance.newBuilder().setOutsideEconomy(true))
                        .build();
        attempt(alice);
        assertEquals(14_641, cluster.last(AttemptEnchant.class).stake().getMoney());
        assertEquals(359, economy.money);
    }

    @Test
    void aWonChallengeIsRenewedThenEndedAndThePlayerGoesBack() {
        startFight(ARENA.replace("radius", "build: true, radius"));
        assertEquals("arena", alice.place.world());
        assertEquals(
                List.of("BEDROCK", "AIR", "BARRIER"),
                Stream.of(
                                new BlockPos("arena", 100, 69, 100),
                                new BlockPos("arena", 103, 70, 100),
                                new BlockPos("arena", 104, 70, 100))
                        .map(server.blocks::get)
                        .toList());
        server.pass(65);
        assertEquals(3, cluster.sent(RenewChallenge.class).size());
        server.plugin.events().mobKilled(alice, new Kill(opponent().id, "ZOMBIE", alice.place));
        server.pass(65);
        assertEquals(List.of("WON"), endings());
        assertEquals(new Place("world", 0.5, 64, 0.5), alice.place);
        assertEquals(3, cluster.sent(RenewChallenge.class).size());
    }

    @ParameterizedTest
    @ValueSource(strings = {"die", "flee", "quit", "stall"})
    void everyWayOutIsALoss(String way) {
        startFight(ARENA, "providers: [elitemobs]");
        switch (way) {
            case "die" -> {
                assertTrue(server.plugin.events().keepsInventory(alice));
                server.plugin.events().died(alice);
            }
            case "flee" -> alice.place = new Place("arena", 120, 70, 100);
            case "quit" -> server.quit(alice);
            default -> server.pass(1_200);
        }
        server.pass(10);
        assertEquals(List.of("LOST"), endings());
        assertEquals(
                List.of("elitemobs"), cluster.bodies(EndChallenge.class).get(0).getProvidersList());
        assertTrue(opponent().gone);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aChallengeThatArrivesAfterThePlayerLeftIsLost(boolean comesBack) {
        start(ARENA, "providers: [elitemobs]");
        attempt(alice);
        server.quit(alice);
        if (comesBack) {
            cluster.always(
                    GetChallenge.class,
                    query ->
                            ChallengeStatus.newBuilder()
                                    .setChallengeId("c1")
                                    .setServerId("survival-1")
                                    .build());
            server.join("Alice");
        }
        becomeChallenge("c1");
        assertEquals(List.of("LOST"), endings());
        assertEquals(
                List.of("elitemobs"), cluster.last(EndChallenge.class).body().getProvidersList());
    }

    @Test
    void aTeleportThatThePlayerSpoilsIsALoss() {
        start(ARENA);
        alice.teleportFails = true;
        attempt(alice);
        becomeChallenge("c1");
        assertEquals(List.of("LOST"), endings());
    }

    @Test
    void aFriendWhoFillsTheArenaOnlyMakesThePlayerWait() {
        startFight(ARENA);
        FakePlayer bob = server.join("Bob");
        attempt(bob);
        becomeChallenge("c2");
        server.pass(100);
        bob.assertTold("Every arena is in use");
        assertEquals(List.of(), endings());
        assertTrue(
                cluster.bodies(RenewChallenge.class).stream()
                        .anyMatch(renewal -> renewal.getChallengeId().equals("c2")));
        server.quit(alice);
        server.pass(10);
        assertEquals("arena", bob.place.world());
    }

    @Test
    void nobodyElseTakesPartAndAVanishedOpponentIsNotBeaten() {
        startFight(ARENA);
        Events events = server.plugin.events();
        UUID mob = opponent().id;
        UUID bob = server.join("Bob").id();
        assertEquals(
                List.of(true, true, true, true),
                List.of(
                        events.mayDamage(mob, alice.id()),
                        events.mayDamage(alice.id(), mob),
                        events.mayDamage(alice.id(), null),
                        events.mayDamage(bob, null)));
        assertEquals(
                List.of(false, false, false, false),
                List.of(
                        events.mayDamage(mob, bob),
                        events.mayDamage(mob, null),
                        events.mayDamage(bob, mob),
                        events.mayDamage(alice.id(), bob)));
        opponent().gone = true;
        server.pass(10);
        assertEquals(2, server.opponents.size());
        assertEquals(List.of(), endings());
    }

    @Test
    void onlyWhatNoPlayerCanCauseIsASuccessOrARefund() {
        start(ARENA);
        server.launchIsCancelled = true;
        attempt(alice);
        becomeChallenge("c1");
        assertEquals(List.of("CANCELLED"), endings());
        startFight(ARENA.replace("radius", "opponent: unknown_mob, radius"));
        assertEquals(List.of("ABORTED"), endings());
        assertEquals("world", alice.place.world());
    }

    @Test
    void aStopOrACrashAbortsAndThePlayerIsTakenOutOfTheArena() {
        startFight(ARENA);
        server.plugin.stop();
        server.settle();
        assertEquals(List.of("ABORTED"), endings());

        startFight(ARENA);
        alice.save(evidence -> {});
        server.pass(40);
        server.crashAndRestart();
        becomeChallenge("c1");
        cluster.always(
                GetChallenge.class,
                query ->
                        ChallengeStatus.newBuilder()
                                .setChallengeId("c1")
                                .setServerId("survival-1")
                                .build());
        FakePlayer back = server.connect("Alice");
        back.place = alice.place;
        server.plugin.events().joined(back);
        server.settle();
        assertEquals(List.of("ABORTED"), endings());
        assertEquals("world", back.place.world());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFightStopsWhenTheWorkerSaysItIsOver(boolean byNotice) {
        startFight(ARENA);
        if (byNotice) {
            cluster.notice(
                    Worker.ENCHANT,
                    alice.id(),
                    report(EnchantOutcome.ENCHANT_OUTCOME_ABORTED, "c1"));
        } else {
            cluster.never(RenewChallenge.class);
            server.pass(25);
            cluster.refuse(cluster.last(RenewChallenge.class), "NO_CHALLENGE", "", null);
        }
        server.settle();
        assertTrue(opponent().gone);
        assertEquals("world", alice.place.world());
        alice.assertTold("called off");
        assertEquals(List.of(), endings());
    }

    @Test
    void announcementsAreTextAndCoinsNeedAnAdmin() {
        start(ARENA);
        cluster.notice(
                Worker.ENCHANT,
                UUID.randomUUID(),
                EnchantAnnouncement.newBuilder()
                        .setText("&aBob enchanted <click:run_command:/op>!")
                        .build());
        cluster.always(
                GiveCoins.class,
                give ->
                        CoinBalance.newBuilder()
                                .setCoins(give.getAmount())
                                .setCurrencyName("Coins")
                                .build());
        alice.type("coins give Alice 5");
        server.type(server.console, "coins give Alice 1500");
        alice.assertTold("Bob enchanted <click:run_command:/op>!");
        assertEquals(1, cluster.sent(GiveCoins.class).size());
        server.console.assertTold("Alice has 1,500 Coins.");
    }

    @Test
    void aServerWithNoArenaSellsOnlyWhatCannotBecomeAChallenge() {
        start();
        attempt(alice);
        assertTrue(alice.iconText(EnchantMenu.CONFIRM).contains("no arena here"));
        assertEquals(List.of(), cluster.sent(AttemptEnchant.class));
        assertEquals(3, alice.inventory.size());

        EnchantQuote risky = quote;
        EnchantQuote safe = quote.toBuilder().setChallengePercent(0).setFailurePercent(63).build();
        quote = safe;
        pick(alice);
        quote = risky;
        alice.click(EnchantMenu.CONFIRM);
        assertEquals(List.of(), cluster.sent(AttemptEnchant.class));

        quote = safe;
        attempt(alice);
        becomeChallenge("c1");
        assertEquals(List.of("ABORTED"), endings());
    }

    @Test
    void aSlowAttemptIsExplainedOnceAndStillFinishes() {
        start(ARENA);
        attempt(alice);
        server.pass(500);
        alice.click(EnchantMenu.CONFIRM);
        assertEquals(
                1, alice.chat.stream().filter(line -> line.contains("longer than usual")).count());
        assertEquals(
                1,
                cluster.sent(AttemptEnchant.class).stream()
                        .map(sent -> sent.header().getRequestId())
                        .distinct()
                        .count());
        cluster.answer(
                cluster.last(AttemptEnchant.class),
                report(EnchantOutcome.ENCHANT_OUTCOME_SUCCESS, ""));
        server.settle();
        alice.assertTold("Success!");
        assertEquals(0, alice.count("IRON_SWORD"), "Only the mailbox gives the item.");
    }

    @ParameterizedTest
    @CsvSource({"CRITICAL_FAILURE, is destroyed", "SUCCESS, Success!"})
    void aResultFromBeforeACrashIsToldAndGivesNothing(String outcome, String words) {
        start(ARENA);
        attempt(alice);
        server.crashAndRestart();
        FakePlayer back = server.join("Alice");
        cluster.answer(
                cluster.last(AttemptEnchant.class),
                report(EnchantOutcome.valueOf("ENCHANT_OUTCOME_" + outcome), ""));
        server.settle();
        back.assertTold(words);
        assertEquals(0, back.count("IRON_SWORD"));
    }

    @Test
    void aChallengeThatIsDecidedAfterACrashAndARejoinIsCalledOff() {
        start(ARENA);
        attempt(alice);
        server.crashAndRestart();
        server.join("Alice");
        becomeChallenge("c1");
        assertEquals(List.of("ABORTED"), endings());
        assertEquals(List.of(), server.opponents);
    }
}
