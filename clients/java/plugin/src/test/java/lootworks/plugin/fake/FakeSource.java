package lootworks.plugin.fake;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import lootworks.plugin.Text;
import lootworks.plugin.platform.CommandSource;
import net.kyori.adventure.text.Component;

/** The console, and the part of a player that types and reads. */
public class FakeSource implements CommandSource {
    /** Each line of chat, as plain text. */
    public final List<String> chat = new ArrayList<>();

    public final List<Component> components = new ArrayList<>();
    public final Map<String, Boolean> permissions = new HashMap<>();
    public Locale locale = Locale.ROOT;
    public boolean operator;

    private final String name;

    FakeSource(String name) {
        this.name = name;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Locale locale() {
        return locale;
    }

    @Override
    public void send(Component message) {
        components.add(message);
        chat.add(Text.plain(message));
    }

    @Override
    public boolean has(String node, boolean byDefault) {
        return permissions.getOrDefault(node, byDefault || operator);
    }

    public void assertTold(String part) {
        assertTrue(
                chat.stream().anyMatch(line -> line.contains(part)),
                () -> "No \"" + part + "\" in " + chat);
    }
}
