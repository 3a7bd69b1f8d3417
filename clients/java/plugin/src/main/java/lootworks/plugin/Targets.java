package lootworks.plugin;

import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Finds the players that a command names. */
public final class Targets {
    private static final Pattern UUID_TEXT =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private Targets() {}

    static Optional<UUID> uuid(String text) {
        return UUID_TEXT.matcher(text).matches()
                ? Optional.of(UUID.fromString(text))
                : Optional.empty();
    }
}
