package lootworks.plugin;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;

/** The values that scoreboards and chat plugins show. Any thread may read them, and none waits. */
public final class Placeholders {
    /** The names that need nothing more. */
    public static final List<String> PLAIN = List.of("coins", "fragments");

    /** The names that take a crate's or a skill's id. */
    public static final List<String> WITH_ID =
            List.of(
                    "crate_keys_used",
                    "crate_keys",
                    "crate_openings",
                    "crate_last_open",
                    "crate_milestone",
                    "skill_level");

    private final LootworksPlugin plugin;

    Placeholders(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /**
     * Returns the value of "coins", "crate_keys:vote" or "crate_keys_vote". It is "" until the
     * cluster has answered, and absent for a name that is no placeholder.
     */
    public Optional<String> value(UUID player, String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        Optional<String> known =
                PLAIN.contains(lower)
                        ? Optional.of(lower)
                        : WITH_ID.stream()
                                .filter(
                                        start ->
                                                lower.startsWith(start + ":")
                                                        || lower.startsWith(start + "_"))
                                .findFirst()
                                .map(start -> start + ":" + lower.substring(start.length() + 1));
        return known.map(key -> plugin.cluster().cache().placeholder(player, key).orElse(""));
    }
}
