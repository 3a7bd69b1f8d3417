package lootworks.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.InvalidProtocolBufferException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import lootworks.v1.JournalEntry;
import lootworks.v1.JournalFrame;

/**
 * The journal's bytes, as docs/client.md gives them.
 *
 * <pre>
 * file  = "LWJOURNL" version frame...
 * frame = length ~length checksum payload
 * </pre>
 */
final class Frames {
    private static final byte[] MAGIC = "LWJOURNL".getBytes(UTF_8);
    private static final int VERSION = 1;
    private static final int FILE_HEAD = MAGIC.length + Integer.BYTES;
    private static final int FRAME_HEAD = 2 * Integer.BYTES + Long.BYTES;

    private final ByteBuffer file;

    private Frames(byte[] file) {
        this.file = ByteBuffer.wrap(file);
    }

    /** Returns a whole file that holds this one frame. */
    static byte[] begin(JournalFrame frame) {
        byte[] first = next(frame);
        return ByteBuffer.allocate(FILE_HEAD + first.length)
                .put(MAGIC)
                .putInt(VERSION)
                .put(first)
                .array();
    }

    /** Returns what to append for one more. */
    static byte[] next(JournalFrame frame) {
        byte[] payload = frame.toByteArray();
        return ByteBuffer.allocate(FRAME_HEAD + payload.length)
                .putInt(payload.length)
                .putInt(~payload.length)
                .putLong(checksum(ByteBuffer.wrap(payload)))
                .put(payload)
                .array();
    }

    /** Folds a file into the one frame that says the same, leaving out a torn last one. */
    static JournalFrame fold(byte[] file) throws IOException {
        if (file.length < FILE_HEAD
                || !Arrays.equals(file, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new IOException("This file is not a Lootworks journal.");
        }
        int version = ByteBuffer.wrap(file).getInt(MAGIC.length);
        if (version != VERSION) {
            throw new IOException(
                    "The journal is of version "
                            + version
                            + ", and this client reads version "
                            + VERSION
                            + ". Start the client that wrote it.");
        }
        return new Frames(file).foldFrames();
    }

    private JournalFrame foldFrames() throws IOException {
        Map<Long, JournalEntry> entries = new LinkedHashMap<>();
        JournalFrame last = null;
        int at = FILE_HEAD;
        for (; isWhole(at); at = (int) statedEnd(at)) {
            try {
                last = JournalFrame.parseFrom(payload(at));
            } catch (InvalidProtocolBufferException e) {
                throw damaged(at);
            }
            last.getEntriesList().forEach(entry -> entries.put(entry.getNumber(), entry));
            last.getFinishedList().forEach(entries::remove);
        }
        if (last == null || !isTorn(at)) {
            throw damaged(at);
        }
        return last.toBuilder()
                .clearFinished()
                .clearEntries()
                .addAllEntries(entries.values())
                .build();
    }

    /** Returns where the frame there says that it ends, or 0 if its length cannot be trusted. */
    private long statedEnd(int at) {
        if (file.limit() - at < FRAME_HEAD || file.getInt(at) != ~file.getInt(at + Integer.BYTES)) {
            return 0;
        }
        return Integer.toUnsignedLong(file.getInt(at)) + at + FRAME_HEAD;
    }

    private ByteBuffer payload(int at) {
        return file.slice(at + FRAME_HEAD, file.getInt(at));
    }

    private boolean isWhole(int at) {
        long end = statedEnd(at);
        return end != 0
                && end <= file.limit()
                && checksum(payload(at)) == file.getLong(at + 2 * Integer.BYTES);
    }

    /** Only the last append can be torn, so a bad frame that has a successor was whole once. */
    private boolean isTorn(int at) {
        long end = statedEnd(at);
        return end != 0
                ? end >= file.limit()
                : IntStream.range(at + 1, file.limit()).noneMatch(this::isWhole);
    }

    private IOException damaged(int at) {
        return new IOException(
                "The journal is damaged at byte "
                        + at
                        + " of "
                        + file.limit()
                        + ". It may be the only record of players' stakes: keep it, and move it"
                        + " aside to start with a new one.");
    }

    private static long checksum(ByteBuffer payload) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(payload);
            return ByteBuffer.wrap(digest.digest()).getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JVM has SHA-256.", e);
        }
    }
}
