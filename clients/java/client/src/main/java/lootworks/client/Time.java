package lootworks.client;

import java.util.concurrent.TimeUnit;

/** The client's two clocks. */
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
}
