package lootworks.client;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The way to the cluster. Only {@link #close} waits. */
interface Transport {
    /** A place in the mailbox's results. The offset is the next to read, or -1 for their end. */
    record Position(int partition, long offset) {}

    /** A committed result, for this server or for all. */
    record Result(Worker worker, ByteString value) {}

    /** Results in their order, and the position after them. */
    record Arrival(List<Result> results, Position position) {}

    /**
     * Connects in the background. The first arrival says that it has, and where reading starts.
     *
     * @param wake called whenever something has arrived
     */
    void start(Position from, Runnable wake);

    /** Returns null if nothing has arrived. */
    Arrival receive();

    /** Returns false if there is no room now. A record that it took may still be lost. */
    boolean send(Packet packet);

    /** Tells, on any thread, whether the cluster is known to have no topics for this worker. */
    boolean lacks(Worker worker);

    /** Says, on any thread, what keeps it from the cluster. */
    Optional<String> problem();

    void close(Duration patience);
}
