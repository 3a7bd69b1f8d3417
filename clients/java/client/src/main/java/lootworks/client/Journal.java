package lootworks.client;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import lootworks.v1.JournalEntry;
import lootworks.v1.JournalFrame;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps on the disk, for each unfinished request, what to send if the server stopped now. */
final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);

    /** Losing these in a crash costs only a resend, so they can wait. */
    private static final long FINISHED_WAIT_MS = 500;

    private static final long FAILURE_WAIT_MS = 1_000;

    /** The file is rewritten when it has grown by this much, and has doubled. */
    private static final long LEAST_GROWTH_BYTES = 256 * 1024;

    private final Storage storage;
    private final Time time;
    private final String serverId;
    private final long run;
    private final List<Packet> recovered = new ArrayList<>();

    private final Set<Entry> entries = new LinkedHashSet<>();
    private final Set<Entry> unwritten = new LinkedHashSet<>();
    private final List<Long> finished = new ArrayList<>();
    private long writtenAtMs;
    private long fileBytes;
    private long firstFrameBytes;

    /** The file's end cannot be trusted, so the next write replaces it. */
    private boolean needsAll = true;

    private volatile String problem;

    Journal(Storage storage, Time time, String serverId) throws IOException {
        this.storage = storage;
        this.time = time;
        this.serverId = serverId;
        byte[] file = storage.read();
        JournalFrame stored = file.length > 0 ? Frames.fold(file) : null;
        if (stored != null) {
            takeUp(stored);
        }
        // The clock keeps request ids apart even if the journal was lost.
        run = Math.max(stored == null ? 0 : stored.getRun() + 1, time.wallMs());
    }

    private void takeUp(JournalFrame stored) throws IOException {
        if (!stored.getServerId().equals(serverId)) {
            throw new IOException(
                    "The journal belongs to the server '"
                            + stored.getServerId()
                            + "', not to '"
                            + serverId
                            + "'. If this server is a copy of that one, delete the"
                            + " copied journal.");
        }
        for (JournalEntry entry : stored.getEntriesList()) {
            Worker worker =
                    Worker.named(entry.getWorker())
                            .orElseThrow(
                                    () ->
                                            new IOException(
                                                    "The journal has a command for the unknown worker '"
                                                            + entry.getWorker()
                                                            + "'. Start the client that wrote it."));
            recovered.add(
                    new Packet(
                            worker,
                            worker.command.getParserForType().parseFrom(entry.getCommand())));
        }
    }

    long run() {
        return run;
    }

    /** Hands over, once, what the last run left to send. */
    List<Packet> takeRecovered() {
        List<Packet> packets = List.copyOf(recovered);
        recovered.clear();
        return packets;
    }

    void put(Entry entry) {
        entries.add(entry);
        unwritten.add(entry);
    }

    void remove(Entry entry) {
        if (entries.remove(entry)) {
            unwritten.remove(entry);
            finished.add(entry.number);
        }
    }

    boolean lacks(Entry entry) {
        return unwritten.contains(entry);
    }

    /** Tells whether the file may still hold an entry that has finished. */
    boolean holdsFinished() {
        return needsAll || !finished.isEmpty();
    }

    Optional<String> problem() {
        return Optional.ofNullable(problem);
    }

    /** Writes what must be on the disk before more can happen, and now and then the rest. */
    List<Entry> writeIfDue() {
        long waitedMs = time.elapsedMs() - writtenAtMs;
        boolean due =
                needsAll
                        || !unwritten.isEmpty()
                        || (!finished.isEmpty() && waitedMs >= FINISHED_WAIT_MS);
        if (!due || (problem != null && waitedMs < FAILURE_WAIT_MS)) {
            return List.of();
        }
        try {
            return write();
        } catch (IOException e) {
            if (problem == null) {
                LOG.error("Cannot write the journal. No stake or delivery moves until it can.", e);
            }
            problem = "Cannot write the journal: " + e;
            return List.of();
        }
    }

    /** Returns the entries that the disk did not have before. */
    List<Entry> write() throws IOException {
        boolean all =
                needsAll
                        || fileBytes - firstFrameBytes
                                > Math.max(LEAST_GROWTH_BYTES, firstFrameBytes);
        needsAll = true;
        writtenAtMs = time.elapsedMs();
        if (all) {
            byte[] file = Frames.begin(frame(entries, List.of()));
            storage.replace(file);
            firstFrameBytes = file.length;
            fileBytes = file.length;
        } else {
            byte[] frame = Frames.next(frame(unwritten, finished));
            storage.append(frame);
            fileBytes += frame.length;
        }
        needsAll = false;
        problem = null;
        finished.clear();
        List<Entry> written = List.copyOf(unwritten);
        unwritten.clear();
        return written;
    }

    private JournalFrame frame(Set<Entry> changed, List<Long> gone) {
        JournalFrame.Builder frame =
                JournalFrame.newBuilder()
                        .setServerId(serverId)
                        .setRun(run)
                        .setResultsOffset(-1)
                        .addAllFinished(gone);
        for (Entry entry : changed) {
            frame.addEntriesBuilder()
                    .setNumber(entry.number)
                    .setWorker(entry.packet.worker().id())
                    .setCommand(entry.packet.envelope().toByteString());
        }
        return frame.build();
    }
}
