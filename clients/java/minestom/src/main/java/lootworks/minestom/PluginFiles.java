package lootworks.minestom;

import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Sets the plugin up as an admin would. */
final class PluginFiles {
    /** West of the plaza, and in the air, so that nobody walks in. */
    private static final List<String> ARENAS =
            IntStream.range(0, 8).mapToObj(i -> Town.NAME + " -100 60 " + (i * 32 - 112)).toList();

    private PluginFiles() {}

    /** Writes the connection's settings into config.yml, and keeps the rest of that file. */
    static void prepare(Settings settings) throws IOException {
        var file = Files.createDirectories(settings.home()).resolve("config.yml");
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        Yaml yaml = new Yaml(style);
        Map<String, Object> config = new LinkedHashMap<>();
        if (Files.exists(file)) {
            config.putAll(yaml.load(Files.readString(file)));
        }
        config.put("brokers", settings.brokers());
        config.put("server-id", settings.id());
        config.put("realm", "play");
        config.put("prefix", settings.prefix());
        config.putIfAbsent(
                "challenges",
                Map.of(
                        "arenas",
                        ARENAS,
                        "opponent",
                        "ZOMBIE",
                        "health",
                        20,
                        "radius",
                        8,
                        "build",
                        true));
        Files.writeString(file, yaml.dump(config));
    }
}
