package lootworks.client;

import com.google.protobuf.Message;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import lootworks.v1.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks commands on their caller's thread, and passes them to the engine's. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    /** About what a header adds to an event. */
    private static final int EVENT_HEADER_BYTES = 128;

    private static final int SOUND_EVENTS = 1024;
    private static final int SOUND_EVENT_BYTES = 1024;

    /** Why a command is not sent. */
    private record Denial(Failure failure, String message) {}

    private final Engine engine;
    private final Set<Message> soundEvents = ConcurrentHashMap.newKeySet();
    private final String idPrefix;
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong droppedEvents = new AtomicLong();
    private volatile boolean closed;

    Intake(Engine engine, String run) {
        this.engine = engine;
        this.idPrefix = run + ":";
    }

    /** Returns an id for a query or a visit. */
    String newId() {
        return idPrefix + lastId.incrementAndGet();
    }

    /** Returns how the ids of this run's queries and visits begin. */
    String idPrefix() {
        return idPrefix;
    }

    /** Tells whether this run of the server made the id, and not an earlier one or a copy. */
    boolean made(String id) {
        return id.startsWith(idPrefix);
    }

    <T> CompletableFuture<Reply<T>> send(Command command, String actor, Class<T> type) {
        Packet packet = pack(command, actor);
        Reply<Message> failure = admit(command, packet);
        if (failure != null) {
            if (command.requestId == null) {
                engine.acknowledgements.settle(packet);
            }
            return CompletableFuture.completedFuture(failure.expecting(type));
        }
        CompletableFuture<Reply<T>> future = new CompletableFuture<>();
        Consumer<Reply<Message>> waiter =
                reply ->
                        engine.game.about(
                                command.subject, unused -> future.complete(reply.expecting(type)));
        engine.execute(admitted(packet.size(), () -> engine.accept(command, packet, waiter)));
        return future;
    }

    /**
     * Sends a query of the client's own. The waiter runs on the engine's thread, or on this one.
     */
    void ask(Command query, Consumer<Reply<Message>> waiter) {
        Packet packet = pack(query, "");
        Reply<Message> failure = admit(query, packet);
        if (failure != null) {
            waiter.accept(failure);
        } else {
            engine.execute(admitted(packet.size(), () -> engine.acceptOwn(packet, waiter)));
        }
    }

    /**
     * The game thread calls this for each broken block, so the engine's thread does the packing.
     */
    boolean report(Command event, String actor) {
        int size = event.body.getSerializedSize() + EVENT_HEADER_BYTES;
        Denial denial = admit(event, eventFault(event, actor), size);
        if (denial != null) {
            long dropped = droppedEvents.incrementAndGet();
            if (Long.bitCount(dropped) == 1) {
                LOG.warn("Dropped a world event, {} so far. {}", dropped, denial.message);
            }
            return false;
        }
        long issuedAtMs = engine.time.wallMs();
        long now = engine.time.elapsedMs();
        engine.executeByEndOfTick(
                admitted(size, () -> engine.batches.add(pack(event, actor, issuedAtMs), now)));
        return true;
    }

    /** Players break the same few blocks over and over, so a body's fields are checked once. */
    private String eventFault(Command event, String actor) {
        if (soundEvents.contains(event.body)) {
            return Limits.addressFault(event, actor);
        }
        String fault = Limits.fault(event, actor, pack(event, actor).envelope());
        if (fault == null && event.body.getSerializedSize() <= SOUND_EVENT_BYTES) {
            if (soundEvents.size() >= SOUND_EVENTS) {
                soundEvents.clear();
            }
            soundEvents.add(event.body);
        }
        return fault;
    }

    long droppedEvents() {
        return droppedEvents.get();
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
    }

    Packet pack(Command command, String actor) {
        return pack(command, actor, engine.time.wallMs());
    }

    private Packet pack(Command command, String actor, long issuedAtMs) {
        Header.Builder header =
                engine.options
                        .header(command.subject)
                        .setActor(actor)
                        .setIssuedAtMs(issuedAtMs)
                        .setDryRun(command.dryRun);
        Worker worker = command.destination();
        if (command.requestId != null) {
            header.setRequestId(command.requestId)
                    .setKeepReceipt(true)
                    .setEcho(OrderLines.hash(command.body));
        } else if (command.kind == Command.Kind.REQUEST) {
            header.setRequestId(
                    engine.acknowledgements.number(worker, command.subject, issuedAtMs));
        } else if (command.kind == Command.Kind.QUERY) {
            header.setRequestId(newId());
        }
        if (command.spelling != null) {
            header.setSpelling(command.spelling);
        }
        return new Packet(worker, worker.wrap(header.build(), command.stake(), command.body));
    }

    /** Returns null, having taken room for the command, or else why it is not sent. */
    private Reply<Message> admit(Command command, Packet packet) {
        String fault = Limits.fault(command, packet.header().getActor(), packet.envelope());
        Denial denial = admit(command, fault, packet.size());
        return denial == null ? null : packet.failed(denial.failure, denial.message);
    }

    private Denial admit(Command command, String fault, int size) {
        if (fault != null) {
            return new Denial(Failure.MALFORMED, fault);
        }
        if (closed) {
            return new Denial(Failure.CLOSED, "The client is closed.");
        }
        Worker worker = command.destination();
        if (engine.transport.lacks(worker)) {
            return new Denial(
                    Failure.NO_WORKER,
                    "The cluster has no topics for the " + worker.id() + " worker.");
        }
        if (!engine.capacity.tryTake(command.kind, size)) {
            return new Denial(
                    Failure.QUEUE_FULL,
                    "Too many commands wait for an answer. Is the cluster running?");
        }
        return null;
    }

    /** Runs the task, and frees the room that was taken: from then on the outbox counts it. */
    private Runnable admitted(int size, Runnable task) {
        return () -> {
            task.run();
            engine.capacity.free(size);
        };
    }
}
