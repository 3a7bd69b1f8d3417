package lootworks.minestom;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Sets the plugin up for this map, as an admin would. */
final class PluginFiles {
    /** West of the plaza, and in the air, so that nobody walks in. */
    private static final List<String> ARENAS =
            IntStream.range(0, 8).mapToObj(i -> Town.NAME + " -100 60 " + (i * 32 - 112)).toList();

    private PluginFiles() {}

    /** The command line decides the connection. Any other value that the files have is kept. */
    static void prepare(Settings settings) throws IOException {
        Path folder = Files.createDirectories(settings.home());
        if (Files.notExists(folder.resolve("bindings.yml"))) {
            write(folder.resolve("bindings.yml"), Plaza.bindings());
        }
        Path file = folder.resolve("config.yml");
        Map<String, Object> before =
                Files.exists(file) ? new Yaml().load(Files.readString(file)) : null;
        Map<String, Object> config = new LinkedHashMap<>(before == null ? Map.of() : before);
        config.put("brokers", settings.brokers());
        config.put("server-id", settings.id());
        config.put("prefix", settings.prefix());
        config.putIfAbsent("realm", "play");
        config.putIfAbsent("bosses", Map.of("regional", true));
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
        if (!config.equals(before)) {
            write(file, config);
        }
    }

    private static void write(Path file, Map<String, ?> values) throws IOException {
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        Path draft = Files.writeString(file.resolveSibling("draft"), new Yaml(style).dump(values));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
