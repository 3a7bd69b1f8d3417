package lootworks.client;

import static org.junit.jupiter.api.Assertions.assertFalse;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import lootworks.v1.Good;
import lootworks.v1.Handover;
import lootworks.v1.Item;
import lootworks.v1.PlayerClaimed;
import lootworks.v1.Refusal;
import lootworks.v1.ResultHeader;

/** A client with no threads, between a fake game, disk, clock and cluster that a test steps. */
final class Rig implements Game, Time, Transport, Storage {
    static final UUID ALICE = UUID.fromString("00000000-0000-4000-8000-00000000000a");
    static final Item SWORD = Item.newBuilder().setMaterial("IRON_SWORD").setAmount(1).build();

    final Options options = new Options("unused:1", "survival-1", Path.of("unused"));
    final Queue<Runnable> gameTasks = new ArrayDeque<>();
    final List<Handover> given = new ArrayList<>();
    final List<UUID> savesWanted = new ArrayList<>();
    final List<Reply<?>> notices = new ArrayList<>();
    final List<Reply<?>> recovered = new ArrayList<>();
    final List<String> slow = new ArrayList<>();
    final List<Packet> sent = new ArrayList<>();
    final Set<Worker> missing = EnumSet.noneOf(Worker.class);
    boolean giveFails;
    boolean executorRefuses;
    boolean diskFails;
    boolean kafkaIsAway;
    boolean hasAnswerTopics;
    byte[] file = new byte[0];
    long nowMs = 1_000_000;
    long wallSkewMs;
    Lootworks client;

    /** One log stands for all results, and a start reads from its end. */
    private final List<Result> log = new ArrayList<>();

    private int readTo;
    private boolean announced;

    /** Starts a client on the disk as it is, which after the first time is a crash. */
    Rig restart() {
        gameTasks.clear();
        sent.clear();
        try {
            client = new Lootworks(new Engine(options, this, this, this, this), this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        client.engine.start(() -> {});
        return this;
    }

    Rig withAlice() {
        client.playerLoaded(ALICE, "Alice");
        settle();
        notice(Worker.MAILBOX, ALICE, PlayerClaimed.getDefaultInstance());
        settle();
        return this;
    }

    void step() {
        client.engine.step();
    }

    void runGame() {
        while (!gameTasks.isEmpty()) {
            gameTasks.remove().run();
        }
    }

    void settle() {
        for (int i = 0; i < 4; i++) {
            step();
            runGame();
        }
    }

    void pass(long ms) {
        nowMs += ms;
        settle();
    }

    void saveAlice() {
        client.playerSaving(ALICE).done();
        settle();
    }

    List<Packet> packets(Class<? extends Message> type) {
        return sent.stream().filter(packet -> type.isInstance(packet.body())).toList();
    }

    <T extends Message> List<T> bodies(Class<T> type) {
        return packets(type).stream().map(packet -> type.cast(packet.body())).toList();
    }

    Packet last(Class<? extends Message> type) {
        List<Packet> packets = packets(type);
        assertFalse(packets.isEmpty(), "No " + type.getSimpleName() + " was sent.");
        return packets.get(packets.size() - 1);
    }

    /** Names what was sent of these types, in order. */
    List<String> names(Class<?>... types) {
        return sent.stream()
                .map(packet -> packet.body().getClass())
                .filter(List.of(types)::contains)
                .map(Class::getSimpleName)
                .toList();
    }

    static ResultHeader.Builder about(Object subject) {
        return ResultHeader.newBuilder().setSubject(subject.toString());
    }

    static ResultHeader.Builder answering(Packet asked) {
        return about(asked.header().getSubject())
                .setRequestId(asked.header().getRequestId())
                .setEcho(asked.header().getEcho());
    }

    void answer(Packet asked, Message body) {
        publish(asked.worker(), answering(asked), body);
        settle();
    }

    void refuse(Packet asked, String code) {
        publish(
                asked.worker(),
                answering(asked).setRefusal(Refusal.newBuilder().setCode(code)),
                null);
        settle();
    }

    void notice(Worker worker, Object subject, Message body) {
        publish(worker, about(subject), body);
    }

    void publish(Worker worker, ResultHeader.Builder header, Message body) {
        Message.Builder result = worker.result.newBuilderForType();
        result.setField(result.getDescriptorForType().findFieldByName("header"), header.build());
        if (body != null) {
            Worker.withBody(result, body);
        }
        publish(worker, result.build().toByteArray());
    }

    void publish(Worker worker, byte[] value) {
        log.add(new Result(worker, ByteString.copyFrom(value)));
    }

    Handover.Builder handover(String id) {
        return Handover.newBuilder()
                .setDeliveryId(id)
                .setHandover(1)
                .addGoods(Good.newBuilder().setItem(SWORD))
                .setLeaseEndsAtMs(nowMs + options.leaseMs);
    }

    @Override
    public Executor executor() {
        if (executorRefuses) {
            throw new RejectedExecutionException("The plugin is disabled.");
        }
        return gameTasks::add;
    }

    @Override
    public void give(UUID player, Handover handover) {
        if (giveFails) {
            throw new IllegalStateException("This failure is part of a test.");
        }
        given.add(handover);
    }

    @Override
    public void saveWanted(UUID player) {
        savesWanted.add(player);
    }

    @Override
    public void notice(Reply<?> notice) {
        notices.add(notice);
    }

    @Override
    public void recovered(Reply<?> reply) {
        recovered.add(reply);
    }

    @Override
    public void slow(Worker worker, String subject) {
        slow.add(subject);
    }

    @Override
    public long wallMs() {
        return nowMs + wallSkewMs;
    }

    @Override
    public long elapsedMs() {
        return nowMs;
    }

    @Override
    public void start(Runnable wake) {
        readTo = log.size();
        announced = false;
    }

    @Override
    public List<Result> receive() {
        if (kafkaIsAway || (announced && readTo == log.size())) {
            return null;
        }
        List<Result> results = List.copyOf(log.subList(readTo, announced ? log.size() : readTo));
        readTo += results.size();
        announced = true;
        return results;
    }

    @Override
    public boolean send(Packet packet) {
        return !kafkaIsAway && sent.add(packet);
    }

    @Override
    public boolean readsAnswers(Worker worker) {
        return hasAnswerTopics;
    }

    @Override
    public boolean lacks(Worker worker) {
        return missing.contains(worker);
    }

    @Override
    public Optional<String> problem() {
        return Optional.empty();
    }

    @Override
    public byte[] read() {
        return file.clone();
    }

    @Override
    public void append(byte[] bytes) throws IOException {
        int size = diskFails ? bytes.length / 2 : bytes.length;
        file = ByteBuffer.allocate(file.length + size).put(file).put(bytes, 0, size).array();
        failIfTold();
    }

    @Override
    public void replace(byte[] bytes) throws IOException {
        failIfTold();
        file = bytes.clone();
    }

    private void failIfTold() throws IOException {
        if (diskFails) {
            throw new IOException("No space left on device");
        }
    }

    @Override
    public void close(Duration patience) {}

    @Override
    public void close() {}
}
