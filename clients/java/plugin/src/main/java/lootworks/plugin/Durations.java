package lootworks.plugin;

import java.time.Duration;

/** Writes how long something lasts, in the same way in every language. */
public final class Durations {
    private Durations() {}

    /**
     * Returns the two largest units, such as "2d 5h" or "4m 10s". A part of a second counts whole.
     */
    public static String text(long ms) {
        Duration left = Duration.ofSeconds((Math.max(0, ms) + 999) / 1000);
        if (left.toDays() > 0) {
            return left.toDays() + "d " + left.toHoursPart() + "h";
        }
        if (left.toHours() > 0) {
            return left.toHours() + "h " + left.toMinutesPart() + "m";
        }
        return (left.toMinutes() > 0 ? left.toMinutes() + "m " : "") + left.toSecondsPart() + "s";
    }
}
