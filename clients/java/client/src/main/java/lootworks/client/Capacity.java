package lootworks.client;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the commands that wait, on their way to the engine and in it. Any thread may use it. */
final class Capacity {
    private static final long MAX_BYTES = 64 * 1024 * 1024;

    private final int maxCount;
    private final AtomicInteger count = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();

    Capacity(int maxCount) {
        this.maxCount = maxCount;
    }

    /** World events get half of the room, so that mining cannot crowd out a purchase. */
    boolean tryTake(Command.Kind kind, int size) {
        int share = kind == Command.Kind.EVENT ? 2 : 1;
        int newCount = count.incrementAndGet();
        long newBytes = bytes.addAndGet(size);
        if (newCount <= maxCount / share && newBytes <= MAX_BYTES / share) {
            return true;
        }
        free(size);
        return false;
    }

    void take(int size) {
        count.incrementAndGet();
        bytes.addAndGet(size);
    }

    void free(int size) {
        count.decrementAndGet();
        bytes.addAndGet(-size);
    }

    int count() {
        return count.get();
    }
}
