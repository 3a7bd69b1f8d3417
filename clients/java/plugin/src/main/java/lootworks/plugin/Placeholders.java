package lootworks.plugin;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** The values that scoreboards and chat plugins show. Any thread may read them, and none waits. */
public final class Placeholders {
    /** The names that need nothing more. */
    public static final List<String> PLAIN = List.of("coins", "fragments");

    /** The names that take the id of a crate, a skill, a booster's target or a daily reward. */
    public static final List<String> WITH_ID =
            List.of(
                    "crate_keys_used",
                    "crate_keys",
                    "crate_openings",
                    "crate_last_open",
                    "crate_milestone",
                    "skill_level",
                    "booster_multiplier",
                    "booster_time_left",
                    "daily_streak",
                    "daily_time_left");

    private final LootworksPlugin plugin;
    private final Map<String, BiFunction<UUID, String, String>> added = new ConcurrentHashMap<>();

    Placeholders(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Gives a name in {@link #WITH_ID} its value, where the client's cache does not have it. */
    public void add(String name, BiFunction<UUID, String, String> value) {
        added.put(name, value);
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
        return known.map(key -> lookUp(player, key));
    }

    private String lookUp(UUID player, String key) {
        String[] parts = key.split(":", 2);
        return added.containsKey(parts[0])
                ? added.get(parts[0]).apply(player, parts[1])
                : plugin.cluster().cache().placeholder(player, key).orElse("");
    }
}
