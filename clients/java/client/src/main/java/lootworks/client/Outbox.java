package lootworks.client;

import com.google.protobuf.Message;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import lootworks.v1.Header;

/**
 * Sends each entry when its turn comes, and again until it is answered. A request holds up what
 * follows it for the same worker and subject, so that its resend cannot overtake.
 */
final class Outbox {
    private final Journal journal;
    private final Transport transport;
    private final Timers timers;
    private final Time time;
    private final Capacity capacity;

    private final Map<String, Set<Entry>> lanes = new HashMap<>();
    private final Map<String, Entry> awaited = new LinkedHashMap<>();

    /** By worker, so that trouble with one topic does not hold up the others. */
    private final Map<Worker, Set<Entry>> due = new EnumMap<>(Worker.class);

    private long lastNumber;
    private int unsettled;

    Outbox(Journal journal, Transport transport, Timers timers, Time time, Capacity capacity) {
        this.journal = journal;
        this.transport = transport;
        this.timers = timers;
        this.time = time;
        this.capacity = capacity;
        for (Worker worker : Worker.values()) {
            due.put(worker, new LinkedHashSet<>());
        }
    }

    Entry add(Command.Kind kind, Packet packet) {
        String key = Entry.keyOf(packet);
        Header header = packet.header();
        // The end of a hand-over waits for nothing else.
        boolean alone = key != null && header.getRequestId().isEmpty();
        return add(
                kind, packet, key, alone ? key : Entry.lane(packet.worker(), header.getSubject()));
    }

    /** Adds a query that waits for nothing else. */
    Entry addAlone(Packet query) {
        String key = Entry.keyOf(query);
        return add(Command.Kind.QUERY, query, key, key);
    }

    private Entry add(Command.Kind kind, Packet packet, String key, String lane) {
        Entry entry = new Entry(++lastNumber, kind, lane, key, packet);
        lanes.computeIfAbsent(lane, unused -> new LinkedHashSet<>()).add(entry);
        if (key != null) {
            awaited.put(key, entry);
        }
        if (kind == Command.Kind.REQUEST) {
            journal.put(entry);
        }
        capacity.take(packet.size());
        unsettled++;
        advance(entry);
        return entry;
    }

    void putInBackground(Entry entry) {
        entry.background = true;
        unsettled--;
    }

    /** Keeps a new request from being sent, and gives the journal this in its place. */
    void hold(Entry entry, Packet meanwhile) {
        replace(entry, meanwhile);
        entry.held = true;
    }

    /** Lets a request that was held go as this. */
    void replace(Entry entry, Packet packet) {
        capacity.free(entry.packet.size());
        capacity.take(packet.size());
        entry.packet = packet;
        entry.held = false;
        journal.put(entry);
    }

    /** Lets a request that was held go as the journal has it. */
    void letGo(Entry entry) {
        entry.held = false;
        advance(entry);
    }

    /** Returns null if nothing waits for this answer. */
    Entry awaiting(String key) {
        return awaited.get(key);
    }

    List<Entry> allAwaiting() {
        return List.copyOf(awaited.values());
    }

    int unsettled() {
        return unsettled;
    }

    void finish(Entry entry, Reply<Message> reply) {
        finish(entry);
        entry.waiters.forEach(waiter -> waiter.accept(reply));
    }

    void finish(Entry entry) {
        entry.finished = true;
        awaited.remove(entry.key);
        due.get(entry.packet.worker()).remove(entry);
        journal.remove(entry);
        capacity.free(entry.packet.size());
        unsettled -= entry.background ? 0 : 1;
        Set<Entry> lane = lanes.get(entry.lane);
        if (lane != null && lane.remove(entry)) {
            advance(entry);
        }
    }

    /** Releases whatever has its turn in this entry's lane. */
    void advance(Entry changed) {
        Iterator<Entry> lane = lanes.get(changed.lane).iterator();
        while (lane.hasNext()) {
            Entry entry = lane.next();
            if (!entry.released && !entry.held && !journal.lacks(entry)) {
                entry.released = true;
                due.get(entry.packet.worker()).add(entry);
            }
            if (entry.kind == Command.Kind.REQUEST) {
                return;
            }
            lane.remove();
        }
        lanes.remove(changed.lane);
    }

    void sendDue() {
        for (Set<Entry> queue : due.values()) {
            while (!queue.isEmpty() && send(queue.iterator().next())) {}
        }
    }

    private boolean send(Entry entry) {
        if (!transport.send(asSent(entry))) {
            return false;
        }
        if (entry.kind == Command.Kind.EVENT) {
            finish(entry);
            return true;
        }
        Set<Entry> queue = due.get(entry.packet.worker());
        queue.remove(entry);
        entry.retryMs = Timers.backOff(entry.retryMs);
        timers.after(
                entry.retryMs,
                () -> {
                    if (!entry.finished) {
                        queue.add(entry);
                    }
                });
        return true;
    }

    private Packet asSent(Entry entry) {
        Packet packet = entry.packet;
        // Only a query's first try is a fast read, because the answer to one can be lost.
        if (entry.kind == Command.Kind.QUERY
                && entry.retryMs == 0
                && transport.readsAnswers(packet.worker())) {
            return packet.with(
                    packet.header().toBuilder().setFastRead(true).build(), packet.body());
        }
        return entry.isCase() ? issuedNow(packet) : packet;
    }

    /** However long the server was down, a case must not be refused as too old. */
    private Packet issuedNow(Packet packet) {
        return packet.with(
                packet.header().toBuilder().setIssuedAtMs(time.wallMs()).build(), packet.body());
    }
}
