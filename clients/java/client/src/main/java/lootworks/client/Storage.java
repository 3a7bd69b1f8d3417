package lootworks.client;

import java.io.IOException;

/** The journal's file. A write that returns is on the disk. */
interface Storage {
    /** Reads all of it, or nothing if there is no such file yet. */
    byte[] read() throws IOException;

    /** Adds to the end. A failure or a crash may leave any part of the bytes behind. */
    void append(byte[] bytes) throws IOException;

    /** Rewrites it. A failure or a crash leaves the old content or the new, whole. */
    void replace(byte[] bytes) throws IOException;

    void close() throws IOException;
}
