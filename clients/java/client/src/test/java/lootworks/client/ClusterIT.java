package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.CrateStats;
import lootworks.v1.Deposit;
import lootworks.v1.GetPartition;
import lootworks.v1.GiveFragments;
import lootworks.v1.GiveKeys;
import lootworks.v1.Good;
import lootworks.v1.Handover;
import lootworks.v1.MailboxResult;
import lootworks.v1.PartitionState;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The client against the real workers, which the environment names. */
@Timeout(300)
class ClusterIT {
    private static final String BROKERS =
            Objects.requireNonNull(System.getenv("LOOTWORKS_BROKERS"), "Run '.ci/run java'.");
    private static final String PREFIX = System.getenv("LOOTWORKS_PREFIX");

    private final UUID player = UUID.randomUUID();
    private final String serverId = "test-" + player;
    private final ThreadedGame game = new ThreadedGame();
    @TempDir Path folder;

    private Lootworks open() throws IOException {
        Options options =
                new Options(BROKERS, serverId, folder.resolve("journal"))
                        .prefix(PREFIX)
                        .timeout(Duration.ofMinutes(2));
        game.client = Lootworks.open(options, game);
        game.client.playerLoaded(player, null);
        return game.client;
    }

    @AfterEach
    void closeSettled() {
        Runnable quit =
                () -> {
                    game.client.playerQuit(player);
                    game.client.playerSaving(player).done();
                };
        CompletableFuture.runAsync(quit, game.executor()).join();
        assertTrue(game.client.close(Duration.ofMinutes(2)));
    }

    private static Deposit gift(String reason) {
        return Deposit.newBuilder()
                .addGoods(Good.newBuilder().setXpPoints(1))
                .setReason(reason)
                .build();
    }

    @Test
    void eachTypedMethodIsAddressedAsItsWorkerExpectsAndGetsItsType() throws Exception {
        Map<Method, CompletableFuture<?>> calls = new HashMap<>();
        TypedCalls.callEach(open().actingFor("test"), player, calls::put);
        calls.values().removeIf(Objects::isNull);
        Set<String> misaddressed =
                Set.of(
                        "UNKNOWN_COMMAND",
                        "BAD_SUBJECT",
                        "BAD_HEADER",
                        "NO_REQUEST_ID",
                        "MISROUTED");
        calls.forEach(
                (method, future) -> {
                    Reply<?> reply = (Reply<?>) future.join();
                    assertTrue(
                            reply.applied() || reply.outcome() == Reply.Outcome.REFUSED,
                            method + ": " + reply);
                    assertFalse(
                            misaddressed.contains(reply.code()) || reply.header().getDeadLettered(),
                            method + ": " + reply);
                    if (reply.applied()
                            && !method.getGenericReturnType().getTypeName().contains("Void")) {
                        assertNotNull(reply.body());
                    }
                });
    }

    private static GiveKeys keys(String crate, long amount) {
        return GiveKeys.newBuilder().setCrate(crate).setAmount(amount).build();
    }

    @Test
    void theLinesOfAnOrderAreSentTogetherAndEachPaysOnce() throws IOException {
        Crates crates = open().actingFor("shop").crates();
        List<GiveKeys> lines = List.of(keys("vote", 3), keys("relic", 1));
        for (boolean repeated : List.of(false, true)) {
            List<GiveKeys> order = repeated ? List.of(lines.get(1), lines.get(0)) : lines;
            var replies = order.stream().map(line -> crates.giveKeys(player, line, "o1")).toList();
            for (int i = 0; i < order.size(); i++) {
                Reply<CrateStats> reply = replies.get(i).join();
                assertTrue(reply.applied(), reply.toString());
                assertEquals(repeated, reply.header().getRepeated());
                assertEquals(order.get(i).getAmount(), reply.body().getKeys());
            }
        }
        var retry = crates.giveKeys(player, keys("vote", 3), "o1");
        assertEquals("ID_REUSED", crates.giveKeys(player, keys("vote", 4), "o1").join().code());
        assertTrue(retry.join().applied());
    }

    @Test
    void aPartitionsOwnSubjectReachesThatPartition() throws IOException {
        Lootworks client = open();
        for (int partition = 0; partition < 4; partition++) {
            Command query =
                    Command.query("$p" + partition, GetPartition.getDefaultInstance())
                            .to(Worker.CRATES);
            assertFalse(client.send(query, PartitionState.class).join().body().getPaused());
        }
    }

    @Test
    void aHandOverInAnAbortedTransactionIsNeverGiven() throws Exception {
        Lootworks client = open();
        client.connected().join();
        Handover ghost =
                Handover.newBuilder()
                        .setDeliveryId("ghost")
                        .setReason("aborted")
                        .setLeaseEndsAtMs(Long.MAX_VALUE)
                        .build();
        byte[] result =
                MailboxResult.newBuilder()
                        .setHeader(Rig.about(player))
                        .setHandover(ghost)
                        .build()
                        .toByteArray();
        Map<String, Object> settings =
                Map.of("bootstrap.servers", BROKERS, "transactional.id", PREFIX + "." + serverId);
        try (KafkaProducer<byte[], byte[]> worker =
                new KafkaProducer<>(
                        settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            worker.initTransactions();
            worker.beginTransaction();
            worker.send(
                            new ProducerRecord<>(
                                    PREFIX + ".mailbox.results", serverId.getBytes(UTF_8), result))
                    .get();
            worker.abortTransaction();
        }
        client.mailbox().deposit(player, gift("real"), null);
        assertEquals("real", game.given.take().getReason());
    }

    @Test
    void aRestartGivesNothingAgainAndAShopsRetryPaysOnce() throws Exception {
        assertFalse(
                open().mailbox()
                        .deposit(player, gift("first"), "order-1")
                        .join()
                        .header()
                        .getRepeated());
        assertEquals("first", game.given.take().getReason());
        closeSettled();
        assertTrue(
                open().mailbox()
                        .deposit(player, gift("first"), "order-1")
                        .join()
                        .header()
                        .getRepeated());
        game.client.mailbox().deposit(player, gift("second"), null);
        assertEquals("second", game.given.take().getReason());
    }

    @Test
    void aNoticeToAllServersReachesTheCache() throws Exception {
        Lootworks client = open();
        client.fragments()
                .give(player, GiveFragments.newBuilder().setThousandths(1_500).build(), null);
        while (!game.notices.take().header().getSubject().equals(player.toString())) {}
        assertEquals(Optional.of("1.5"), client.cache().placeholder(player, "fragments"));
    }
}
