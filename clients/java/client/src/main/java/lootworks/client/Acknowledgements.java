package lootworks.client;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lootworks.v1.AcknowledgeRequests;
import lootworks.v1.Header;
import lootworks.v1.ResultHeader;
import lootworks.v1.Stake;

/**
 * Numbers this run's requests, and tells the workers which are settled, so that they can delete the
 * receipts. See AcknowledgeRequests in admin.proto. A request counts as open from the moment that
 * any thread numbers it, so no acknowledgement can pass one that is still on its way to the engine.
 */
final class Acknowledgements {
    private static final long EVERY_MS = 5_000;
    private static final int MAX_EXCEPTIONS = 1024;

    /** A worker's partition, by its subject. */
    private record Address(Worker worker, String subject) {}

    /** A partition that has receipts of ours. */
    private static final class Owed {
        long lastNumber;
        long sentBelow;
    }

    private final Options options;
    private final Transport transport;
    private final Time time;
    private final String series;

    /* Any thread may use these, under the lock. */

    /** Each worker's open requests by their keys, lowest number first. */
    private final Map<Worker, Map<String, Long>> open = new EnumMap<>(Worker.class);

    private long lastNumber;
    private long issuedByMs;

    /* The engine's thread owns these. */

    private final List<Long> exceptions = new ArrayList<>();
    private final Map<Address, Owed> owed = new LinkedHashMap<>();

    /** The lowest exception that did not fit in the list. No acknowledgement passes it. */
    private long ceiling = Long.MAX_VALUE;

    private long dueMs;

    Acknowledgements(Options options, Transport transport, Time time, String run) {
        this.options = options;
        this.transport = transport;
        this.time = time;
        this.series = run + "-ack:";
        for (Worker worker : Worker.values()) {
            open.put(worker, new LinkedHashMap<>());
        }
    }

    /** Returns the id for a new request. */
    synchronized String number(Worker worker, String subject, long issuedAtMs) {
        String id = series + ++lastNumber;
        open.get(worker).put(Entry.requestKey(worker, subject, id), lastNumber);
        issuedByMs = Math.max(issuedByMs, issuedAtMs);
        return id;
    }

    /**
     * Notes that the request needs no result any more. Returns its number, or null if it was not an
     * open request of this series.
     */
    synchronized Long settle(Packet request) {
        return open.get(request.worker()).remove(Entry.keyOf(request));
    }

    /** Notes that someone else may still deliver the request, so it is never acknowledged. */
    void except(Packet request) {
        Long number = settle(request);
        if (number != null && exceptions.size() < MAX_EXCEPTIONS) {
            exceptions.add(number);
        } else if (number != null) {
            ceiling = Math.min(ceiling, number);
        }
    }

    void answered(Packet request, ResultHeader result) {
        if (result.getDeadLettered()) {
            except(request);
            return;
        }
        Long number = settle(request);
        if (number == null || Partitions.named(result.getAcknowledgeTo()) < 0) {
            return;
        }
        if (owed.isEmpty()) {
            dueMs = time.elapsedMs() + EVERY_MS;
        }
        Address address = new Address(request.worker(), result.getAcknowledgeTo());
        Owed partition = owed.computeIfAbsent(address, unused -> new Owed());
        partition.lastNumber = Math.max(partition.lastNumber, number);
    }

    /** Call it only while the journal's file holds no request that has been answered. */
    void sendDue() {
        if (owed.isEmpty() || dueMs > time.elapsedMs()) {
            return;
        }
        dueMs = time.elapsedMs() + EVERY_MS;
        owed.forEach(
                (address, partition) -> {
                    long below = lowestUnsettled(address.worker());
                    if (below > partition.sentBelow && transport.send(packet(address, below))) {
                        partition.sentBelow = below;
                    }
                });
        owed.values().removeIf(partition -> partition.sentBelow > partition.lastNumber);
    }

    /** Each worker has its own, so that one which is down does not hold back the others'. */
    private synchronized long lowestUnsettled(Worker worker) {
        return Math.min(
                ceiling, open.get(worker).values().stream().findFirst().orElse(lastNumber + 1));
    }

    private synchronized Packet packet(Address address, long below) {
        Header header =
                options.header(address.subject())
                        .clearReplyTo()
                        .setIssuedAtMs(Math.max(issuedByMs, time.wallMs()))
                        .build();
        AcknowledgeRequests body =
                AcknowledgeRequests.newBuilder()
                        .setSeries(series)
                        .setBelow(below)
                        .addAllExcept(exceptions)
                        .build();
        Worker worker = address.worker();
        return new Packet(worker, worker.wrap(header, Stake.getDefaultInstance(), body));
    }
}
