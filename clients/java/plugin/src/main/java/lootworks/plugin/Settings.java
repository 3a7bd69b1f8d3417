package lootworks.plugin;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;
import lootworks.client.Options;

/** Reads the connection's settings and the language from config.yml. */
final class Settings {
    private static final Pattern KEYS =
            Pattern.compile(
                    "brokers|server-id|realm|prefix|language|providers|harmless-(commands|triggers)"
                            + "|block-window-ms|challenges\\.(arenas|build|radius|opponent|health|seconds)"
                            + "|bosses\\.(regional|discord-command)|(kafka|triggers)\\..+");

    private Settings() {}

    static Options options(YamlFile config, Path folder) throws IOException {
        for (String key : config.keys()) {
            // A misspelt realm or arena would silently send goods elsewhere, or close the
            // enchanter.
            if (!KEYS.matcher(key).matches()) {
                throw config.problem(
                        key, "There is no such setting. Check its spelling and its indentation.");
            }
        }
        String serverId = config.text("server-id", "");
        if (serverId.isBlank()) {
            throw config.problem(
                    "server-id",
                    "Give this server a name that no other in the network has, then restart it.");
        }
        try {
            Options options =
                    new Options(config.text("brokers", ""), serverId, folder.resolve("journal"))
                            .realm(config.text("realm", ""))
                            .prefix(config.text("prefix", "lootworks"));
            if (config.keys().contains("block-window-ms")) {
                options.blockWindow(
                        Duration.ofMillis(config.number("block-window-ms", 0, 50, 10_000)));
            }
            for (String name : config.keysUnder("kafka")) {
                options.kafka(name, config.text("kafka." + name, ""));
            }
            return options;
        } catch (IllegalArgumentException e) {
            throw config.problem("the connection", e.getMessage());
        }
    }

    static String language(YamlFile config) throws IOException {
        String language =
                config.text("language", "auto").toLowerCase(Locale.ROOT).replaceFirst("[-_].*", "");
        if (!language.equals("auto") && !Messages.LANGUAGES.contains(language)) {
            throw config.problem("language", "Write auto, en or pt.");
        }
        return language;
    }
}
