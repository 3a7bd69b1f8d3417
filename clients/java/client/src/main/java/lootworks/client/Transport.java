package lootworks.client;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The way to the cluster. Only {@link #close} waits. */
interface Transport {
    /** A committed result, for this server or for all, or the answer to a fast read. */
    record Result(Worker worker, ByteString value) {
        /** Says that some of the worker's results are lost, as when its topic is made again. */
        static Result gap(Worker worker) {
            return new Result(worker, null);
        }

        boolean isGap() {
            return value == null;
        }
    }

    /**
     * Connects in the background, and reads results from their end. The first arrival, which may be
     * empty, says that it has connected.
     *
     * @param wake called whenever something has arrived
     */
    void start(Runnable wake);

    /** Returns results in their order, or null if nothing has arrived. */
    List<Result> receive();

    /** Returns false if there is no room now. A record that it took may still be lost. */
    boolean send(Packet packet);

    /** Tells whether {@link #receive} also returns this worker's answers to fast reads. */
    default boolean readsAnswers(Worker worker) {
        return false;
    }

    /** Tells, on any thread, whether the cluster is known to have no topics for this worker. */
    boolean lacks(Worker worker);

    /** Says, on any thread, what keeps it from the cluster. */
    Optional<String> problem();

    void close(Duration patience);
}
