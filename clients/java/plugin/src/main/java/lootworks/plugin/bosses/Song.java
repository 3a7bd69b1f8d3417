package lootworks.plugin.bosses;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.kyori.adventure.audience.Audience;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.sound.Sound;
import net.kyori.adventure.sound.SoundStop;

/**
 * A boss's music, as one player hears it. A song is a sound's name, which plays once, or
 * "name=SOUND length=MILLISECONDS", which loops. Of two that are joined by "->", the second loops.
 */
final class Song {
    private static final Pattern NAME =
            Pattern.compile("(?:^|\\s)(?:name=)?((?:[a-z0-9_.-]+:)?[a-z0-9_./-]+)(?=\\s|$)");
    private static final Pattern LENGTH = Pattern.compile("length=([0-9]{1,9})");

    private final Audience listener;
    private String song = "";
    private Key playing;
    private long endsAtMs = Long.MAX_VALUE;

    Song(Audience listener) {
        this.listener = listener;
    }

    /** Lets the same song play on, and replaces any other. */
    void keep(String wanted, long nowMs) {
        String[] parts = wanted.toLowerCase(Locale.ROOT).split("->", -1);
        if (!wanted.equals(song)) {
            song = wanted;
            play(parts[0], nowMs);
        } else if (nowMs >= endsAtMs) {
            play(parts[parts.length - 1], nowMs);
        }
    }

    private void play(String part, long nowMs) {
        stop();
        Matcher name = NAME.matcher(part);
        Matcher length = LENGTH.matcher(part);
        endsAtMs = length.find() ? nowMs + Long.parseLong(length.group(1)) : Long.MAX_VALUE;
        if (name.find()) {
            playing = Key.key(name.group(1));
            listener.playSound(
                    Sound.sound(playing, Sound.Source.RECORD, 1, 1), Sound.Emitter.self());
        }
    }

    void stop() {
        if (playing != null) {
            listener.stopSound(SoundStop.named(playing));
            playing = null;
        }
    }
}
