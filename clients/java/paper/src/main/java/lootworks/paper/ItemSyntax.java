package lootworks.paper;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes data components in the form that the game's commands take, which is all that Paper parses.
 */
final class ItemSyntax {
    private static final Pattern ENTRY =
            Pattern.compile("(?s)\\s*(?:\"([^\"]+)\"|'([^']+)'|([\\w.!-]+))\\s*:(.+)");

    private ItemSyntax() {}

    /** Turns {@code {"minecraft:unbreakable":{}}} into {@code [minecraft:unbreakable={}]}. */
    static String fromSnbt(String compound) {
        String text = compound.strip();
        if (!text.startsWith("{") || !text.endsWith("}")) {
            throw new IllegalArgumentException(
                    "An item's components must be in braces: " + compound);
        }
        return entries(text.substring(1, text.length() - 1)).stream()
                .filter(entry -> !entry.isBlank())
                .map(ItemSyntax::assignment)
                .collect(Collectors.joining(",", "[", "]"));
    }

    private static String assignment(String entry) {
        Matcher parts = ENTRY.matcher(entry);
        if (!parts.matches()) {
            throw new IllegalArgumentException("This is not a component: " + entry);
        }
        String name =
                Stream.of(1, 2, 3)
                        .map(parts::group)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow();
        return name.startsWith("!") ? name : name + "=" + parts.group(4).strip();
    }

    /** Splits at the commas that are in no brackets and no quotes. */
    private static List<String> entries(String text) {
        List<String> entries = new ArrayList<>();
        int depth = 0;
        int start = 0;
        char quote = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (quote != 0) {
                i += c == '\\' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (c == '"' || c == '\'') {
                quote = c;
            } else if (c == '{' || c == '[') {
                depth++;
            } else if (c == '}' || c == ']') {
                depth--;
            } else if (c == ',' && depth == 0) {
                entries.add(text.substring(start, i));
                start = i + 1;
            }
        }
        entries.add(text.substring(start));
        return entries;
    }
}
