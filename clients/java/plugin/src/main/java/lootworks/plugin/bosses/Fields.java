package lootworks.plugin.bosses;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.TreeMap;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;

/** The keys of a boss file or of one of its powers. A key may be in any letter case. */
final class Fields {
    private final Map<String, Object> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    Fields(Map<?, ?> entries) {
        entries.forEach((key, value) -> values.put(String.valueOf(key), value));
    }

    /** Reads an object that the boss worker wrote. JSON is a subset of YAML. */
    static Fields ofJson(String json) {
        Object parsed = new Yaml(new SafeConstructor(new LoaderOptions())).load(json);
        return new Fields(parsed instanceof Map<?, ?> map ? map : Map.of());
    }

    String text(String key) {
        return Objects.toString(values.get(key), "").strip();
    }

    List<String> list(String key) {
        if (values.get(key) instanceof List<?> list) {
            return list.stream().map(String::valueOf).toList();
        }
        return text(key).isEmpty() ? List.of() : List.of(text(key));
    }

    boolean flag(String key, boolean fallback) {
        return switch (text(key).toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> fallback;
        };
    }

    double number(String key, double fallback) {
        return number(text(key)).orElse(fallback);
    }

    static OptionalDouble number(String text) {
        return text.strip().matches("-?([0-9]{1,9}(\\.[0-9]*)?|\\.[0-9]+)")
                ? OptionalDouble.of(Double.parseDouble(text))
                : OptionalDouble.empty();
    }
}
