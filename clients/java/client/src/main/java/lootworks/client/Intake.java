package lootworks.client;

import com.google.protobuf.Message;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import lootworks.v1.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks commands on their caller's thread, and passes them to the engine's. It takes no lock. */
final class Intake {
    private static final Logger LOG = LoggerFactory.getLogger(Intake.class);

    private final Engine engine;
    private final String idPrefix;
    private final AtomicLong lastId = new AtomicLong();
    private final AtomicLong droppedEvents = new AtomicLong();
    private volatile boolean closed;

    Intake(Engine engine, long run) {
        this.engine = engine;
        this.idPrefix =
                String.format(
                        Locale.ROOT,
                        "%s:%d-%08x:",
                        engine.options.serverId,
                        run,
                        (int) engine.time.random());
    }

    /** Returns an id for a request or a visit. */
    String newId() {
        return idPrefix + lastId.incrementAndGet();
    }

    /** Tells whether this run of the server made the id, and not an earlier one or a copy. */
    boolean made(String id) {
        return id.startsWith(idPrefix);
    }

    <T> CompletableFuture<Reply<T>> send(Command command, String actor, Class<T> type) {
        Packet packet = pack(command, actor);
        Reply<Message> failure = admit(command, packet);
        if (failure != null) {
            return CompletableFuture.completedFuture(failure.expecting(type));
        }
        CompletableFuture<Reply<T>> future = new CompletableFuture<>();
        Consumer<Reply<Message>> waiter =
                reply ->
                        engine.game.about(
                                command.subject, unused -> future.complete(reply.expecting(type)));
        engine.execute(admitted(packet, () -> engine.accept(command, packet, waiter)));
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
            engine.execute(admitted(packet, () -> engine.acceptOwn(packet, waiter)));
        }
    }

    boolean report(Command event, String actor) {
        Packet packet = pack(event, actor);
        Reply<Message> failure = admit(event, packet);
        if (failure != null) {
            long dropped = droppedEvents.incrementAndGet();
            if (Long.bitCount(dropped) == 1) {
                LOG.warn("Dropped a world event, {} so far. {}", dropped, failure.message());
            }
            return false;
        }
        long now = engine.time.elapsedMs();
        engine.executeByEndOfTick(admitted(packet, () -> engine.batches.add(packet, now)));
        return true;
    }

    long droppedEvents() {
        return droppedEvents.get();
    }

    void close() {
        closed = true;
    }

    Packet pack(Command command, String actor) {
        Header.Builder header =
                engine.options
                        .header(command.subject)
                        .setActor(actor)
                        .setIssuedAtMs(engine.time.wallMs());
        if (command.requestId != null) {
            header.setRequestId(command.requestId);
        } else if (command.kind != Command.Kind.EVENT) {
            header.setRequestId(newId());
        }
        if (command.spelling != null) {
            header.setSpelling(command.spelling);
        }
        Worker worker = command.destination();
        return new Packet(worker, worker.wrap(header.build(), command.stake(), command.body));
    }

    /** Returns null, having taken room for the command, or else why it is not sent. */
    private Reply<Message> admit(Command command, Packet packet) {
        String fault = Limits.fault(command, packet.header().getActor(), packet.envelope());
        if (fault != null) {
            return packet.failed(Failure.MALFORMED, fault);
        }
        if (closed) {
            return packet.failed(Failure.CLOSED, "The client is closed.");
        }
        if (engine.transport.lacks(packet.worker())) {
            return packet.failed(
                    Failure.NO_WORKER,
                    "The cluster has no topics for the " + packet.worker().id() + " worker.");
        }
        if (!engine.capacity.tryTake(command.kind, packet.size())) {
            return packet.failed(
                    Failure.QUEUE_FULL,
                    "Too many commands wait for an answer. Is the cluster running?");
        }
        return null;
    }

    /** The outbox counts what it takes in, so the room for the way there is given back. */
    private Runnable admitted(Packet packet, Runnable task) {
        return () -> {
            task.run();
            engine.capacity.free(packet.size());
        };
    }
}
