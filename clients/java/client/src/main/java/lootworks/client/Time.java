package lootworks.client;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The client's two clocks, and its luck. */
interface Time {
    Time SYSTEM =
            new Time() {
                @Override
                public long wallMs() {
                    return System.currentTimeMillis();
                }

                @Override
                public long elapsedMs() {
                    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
                }
            };

    /** Counts from 1970, and may jump either way. */
    long wallMs();

    /** Counts from any moment, and never goes back. */
    long elapsedMs();

    /** Keeps ids apart where the clock and the journal cannot, as in two copies of one server. */
    default long random() {
        return ThreadLocalRandom.current().nextLong();
    }
}
