package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import lootworks.v1.BoosterList;
import lootworks.v1.CancelOpening;
import lootworks.v1.ClaimPlayer;
import lootworks.v1.ConfirmDelivery;
import lootworks.v1.DailyList;
import lootworks.v1.Good;
import lootworks.v1.Handover;
import lootworks.v1.HandoverAnswer;
import lootworks.v1.Header;
import lootworks.v1.ListBoosters;
import lootworks.v1.ListDailies;
import lootworks.v1.OpeningRefunded;
import lootworks.v1.PlayerClaimEnded;
import lootworks.v1.PlayerClaimed;
import lootworks.v1.RefundServerOpenings;
import lootworks.v1.Refusal;
import lootworks.v1.ReleasePlayer;
import lootworks.v1.ReleaseServer;
import lootworks.v1.ResultHeader;
import lootworks.v1.Stake;

/**
 * The real client with no threads, in front of a cluster whose answers a test writes. It is in the
 * client's package, because the client's transport is not public.
 */
public final class FakeCluster {
    /** A command as the cluster received it. */
    public record Sent<T>(Worker worker, Header header, Stake stake, T body) {}

    /** While this is set, nothing is sent or received, and the client knows it. */
    public boolean unreachable;

    private final LongSupplier clock;
    private final Wire wire = new Wire();
    private final List<Sent<Message>> sent = new ArrayList<>();
    private final Queue<Sent<Message>> unread = new ArrayDeque<>();
    private final Map<Class<?>, Consumer<Sent<Message>>> scripts = new HashMap<>();
    private final List<Transport.Result> results = new ArrayList<>();
    private byte[] journal = new byte[0];
    private Lootworks client;
    private boolean connected;
    private long sequence;

    public FakeCluster(LongSupplier clock) {
        this.clock = clock;
        always(
                ClaimPlayer.class,
                claim -> PlayerClaimed.newBuilder().setVisitId(claim.getVisit().getId()).build());
        always(ReleasePlayer.class, release -> PlayerClaimEnded.getDefaultInstance());
        always(CancelOpening.class, cancel -> OpeningRefunded.getDefaultInstance());
        always(RefundServerOpenings.class, refund -> null);
        always(ReleaseServer.class, release -> null);
        always(ListBoosters.class, query -> BoosterList.getDefaultInstance());
        always(ListDailies.class, query -> DailyList.getDefaultInstance());
        always(
                ConfirmDelivery.class,
                confirm ->
                        HandoverAnswer.newBuilder()
                                .setDeliveryId(confirm.getDeliveryId())
                                .setHandover(confirm.getHandover())
                                .build());
    }

    /** Starts a client on the journal as it is, which after the first time is a restart. */
    public Lootworks open(Options options, Game game) throws IOException {
        connected = false;
        results.clear();
        client = new Lootworks(new Engine(options, game, wire, wire, wire), wire);
        client.engine.start(() -> {});
        return client;
    }

    /** Lets the client work, and answers the commands that {@link #always} covers. */
    public void step() {
        client.engine.step();
        while (!unread.isEmpty()) {
            Sent<Message> command = unread.remove();
            scripts.getOrDefault(command.body().getClass(), unused -> {}).accept(command);
        }
    }

    /** Sends the blocks that wait for their window's end, so that a test sees every one. */
    public void endBlockWindow() {
        client.engine.execute(client.engine.batches::flush);
        step();
    }

    /** Answers every later command of a type. */
    public <T extends Message> void always(Class<T> type, Function<T, Message> answer) {
        scripts.put(type, command -> answer(command, answer.apply(type.cast(command.body()))));
    }

    /** Leaves later commands of a type for the test to answer. */
    public void never(Class<? extends Message> type) {
        scripts.remove(type);
    }

    public <T extends Message> List<Sent<T>> sent(Class<T> type) {
        return sent.stream()
                .filter(command -> type.isInstance(command.body()))
                .map(
                        command ->
                                new Sent<>(
                                        command.worker(),
                                        command.header(),
                                        command.stake(),
                                        type.cast(command.body())))
                .toList();
    }

    public <T extends Message> List<T> bodies(Class<T> type) {
        return sent(type).stream().map(Sent::body).toList();
    }

    public <T extends Message> Sent<T> last(Class<T> type) {
        List<Sent<T>> all = sent(type);
        assertFalse(all.isEmpty(), "No " + type.getSimpleName() + " was sent.");
        return all.get(all.size() - 1);
    }

    /** Applies a command. The body may be null. */
    public void answer(Sent<? extends Message> command, Message body) {
        publish(command.worker(), answering(command), body);
    }

    /** Refuses a command. The body may be null. */
    public void refuse(
            Sent<? extends Message> command, String code, String sentence, Message body) {
        publish(
                command.worker(),
                answering(command)
                        .setRefusal(Refusal.newBuilder().setCode(code).setMessage(sentence)),
                body);
    }

    public void notice(Worker worker, Object subject, Message body) {
        publish(worker, ResultHeader.newBuilder().setSubject(subject.toString()), body);
    }

    /** Hands a new delivery over, and returns its id. */
    public String deliver(UUID player, Good... goods) {
        String id = "delivery-" + ++sequence;
        notice(
                Worker.MAILBOX,
                player,
                Handover.newBuilder()
                        .setDeliveryId(id)
                        .setHandover(1)
                        .addAllGoods(List.of(goods))
                        .setLeaseEndsAtMs(wire.wallMs() + 120_000)
                        .build());
        return id;
    }

    /** Publishes any result. The body may be null. */
    public void publish(Worker worker, ResultHeader.Builder header, Message body) {
        header.setSequence(++sequence).setDecidedAtMs(wire.wallMs());
        Message.Builder result = worker.result.newBuilderForType();
        result.setField(result.getDescriptorForType().findFieldByName("header"), header.build());
        if (body != null) {
            Worker.withBody(result, body);
        }
        results.add(new Transport.Result(worker, result.build().toByteString()));
    }

    private static ResultHeader.Builder answering(Sent<? extends Message> command) {
        return ResultHeader.newBuilder()
                .setSubject(command.header().getSubject())
                .setRequestId(command.header().getRequestId())
                .setCommand(
                        Worker.fieldOf(
                                        command.worker().command.getDescriptorForType(),
                                        command.body())
                                .getName());
    }

    private final class Wire implements Time, Transport, Storage {

        @Override
        public long wallMs() {
            return clock.getAsLong();
        }

        @Override
        public long elapsedMs() {
            return clock.getAsLong();
        }

        @Override
        public void start(Runnable wake) {}

        @Override
        public List<Result> receive() {
            if (unreachable || (connected && results.isEmpty())) {
                return null;
            }
            connected = true;
            List<Result> arrival = List.copyOf(results);
            results.clear();
            return arrival;
        }

        @Override
        public boolean send(Packet packet) {
            if (unreachable) {
                return false;
            }
            Message envelope = packet.envelope();
            Stake stake =
                    (Stake)
                            envelope.getField(
                                    envelope.getDescriptorForType().findFieldByName("stake"));
            Sent<Message> command =
                    new Sent<>(packet.worker(), packet.header(), stake, packet.body());
            return sent.add(command) && unread.add(command);
        }

        @Override
        public boolean lacks(Worker worker) {
            return false;
        }

        @Override
        public Optional<String> problem() {
            return unreachable ? Optional.of("Connecting to Kafka.") : Optional.empty();
        }

        @Override
        public byte[] read() {
            return journal.clone();
        }

        @Override
        public void append(byte[] bytes) {
            journal =
                    ByteBuffer.allocate(journal.length + bytes.length)
                            .put(journal)
                            .put(bytes)
                            .array();
        }

        @Override
        public void replace(byte[] bytes) {
            journal = bytes.clone();
        }

        @Override
        public void close(Duration patience) {}

        @Override
        public void close() {}
    }
}
