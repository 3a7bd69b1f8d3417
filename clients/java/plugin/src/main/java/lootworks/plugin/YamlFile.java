package lootworks.plugin;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * One of the plugin's own files. Every value stays the text that the admin wrote, so a server
 * called "010" or a realm called "no" keeps its name.
 */
public final class YamlFile {
    private final String name;
    private final Map<String, List<String>> values = new LinkedHashMap<>();

    private YamlFile(String name, InputStream stream) throws IOException {
        this.name = name;
        try {
            Node root = new Yaml(new LoaderOptions()).compose(new UnicodeReader(stream));
            if (root instanceof MappingNode) {
                flatten("", root, 0);
            } else if (root != null) {
                throw new IOException(name + ": Write one \"key: value\" on each line.");
            }
        } catch (YAMLException e) {
            throw new IOException(name + ": " + e.getMessage(), e);
        }
    }

    /**
     * Reads a file of the folder, having first copied the jar's default there if it was missing.
     */
    public static YamlFile read(Path folder, String name) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            Files.createDirectories(file.getParent());
            try (InputStream stream = resource(name)) {
                Files.copy(stream, file);
            }
        }
        try (InputStream stream = Files.newInputStream(file)) {
            return new YamlFile(file.toString(), stream);
        }
    }

    /** Reads the default that the jar has under "lootworks/". */
    public static YamlFile bundled(String name) throws IOException {
        try (InputStream stream = resource(name)) {
            return new YamlFile(name, stream);
        }
    }

    private static InputStream resource(String name) {
        return Objects.requireNonNull(
                YamlFile.class.getResourceAsStream("/lootworks/" + name), name);
    }

    /** Returns the keys that have a value. A nested key is joined with dots. */
    public Set<String> keys() {
        return values.keySet();
    }

    /** Returns what follows "section." in each key that starts so. */
    public List<String> keysUnder(String section) {
        String prefix = section + ".";
        return keys().stream()
                .filter(key -> key.startsWith(prefix))
                .map(key -> key.substring(prefix.length()))
                .toList();
    }

    /** Returns a list. A single value is a list of one, and a missing key an empty list. */
    public List<String> list(String key) {
        return values.getOrDefault(key, List.of());
    }

    public String text(String key, String fallback) {
        return list(key).isEmpty() ? fallback : String.join(",", list(key));
    }

    public int number(String key, int fallback, int least, int most) throws IOException {
        String text = text(key, String.valueOf(fallback));
        if (!text.matches("-?[0-9]{1,9}")
                || Integer.parseInt(text) < least
                || Integer.parseInt(text) > most) {
            throw problem(key, "Write a whole number from " + least + " to " + most + ".");
        }
        return Integer.parseInt(text);
    }

    public boolean flag(String key, boolean fallback) throws IOException {
        return switch (text(key, String.valueOf(fallback)).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw problem(key, "Write true or false.");
        };
    }

    /** Makes the error for a value that cannot be used. */
    public IOException problem(String key, String advice) {
        return new IOException(name + ": " + key + ": " + advice);
    }

    private void flatten(String key, Node node, int depth) throws IOException {
        if (depth > 8) {
            throw problem(key, "This is nested too deeply.");
        } else if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                String part = scalar(key, entry.getKeyNode());
                flatten(key.isEmpty() ? part : key + "." + part, entry.getValueNode(), depth + 1);
            }
        } else if (node instanceof SequenceNode sequence) {
            List<String> list = new ArrayList<>();
            for (Node element : sequence.getValue()) {
                list.add(scalar(key, element));
            }
            values.put(key, List.copyOf(list));
        } else if (!node.getTag().equals(Tag.NULL)) {
            values.put(key, List.of(scalar(key, node)));
        }
    }

    private String scalar(String key, Node node) throws IOException {
        if (node instanceof ScalarNode scalar) {
            return scalar.getValue();
        }
        throw problem(
                key,
                "Line "
                        + (node.getStartMark().getLine() + 1)
                        + " must be plain text. Put it in quotes.");
    }
}
