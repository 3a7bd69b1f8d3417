package lootworks.plugin;

import java.io.IOException;
import java.nio.file.Path;
import java.text.NumberFormat;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.client.Reply;
import lootworks.plugin.platform.CommandSource;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.minimessage.MiniMessage;
import net.kyori.adventure.text.minimessage.tag.resolver.Placeholder;
import net.kyori.adventure.text.minimessage.tag.resolver.TagResolver;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One subsystem's messages, from "messages/NAME.en.yml" and "messages/NAME.pt.yml". A message is
 * MiniMessage, and a list is several lines. A key that the files lack is looked up in "common".
 *
 * <p>Values come in pairs of a name and a value, and fill tags such as {@code <player>}. A
 * component is inserted as it is, and anything else as plain text. No value is ever parsed.
 */
public final class Messages {
    static final List<String> LANGUAGES = List.of("en", "pt");

    private static final Logger LOG = LoggerFactory.getLogger(Messages.class);

    private final Path folder;
    private final String name;
    private final Messages common;
    private final String language;

    /** The lines that have no values, parsed once. */
    private final Map<String, Component> constants = new ConcurrentHashMap<>();

    private volatile Map<String, Map<String, List<String>>> byLanguage;

    /** The language is one of {@link #LANGUAGES}, or "auto" for that of each player's client. */
    Messages(Path folder, String name, Messages common, String language) {
        this.folder = folder;
        this.name = name;
        this.common = common;
        this.language = language;
        reload();
    }

    /** Reads the files again. Returns false if one is broken, in which case its defaults apply. */
    boolean reload() {
        boolean sound = true;
        Map<String, Map<String, List<String>>> loaded = new HashMap<>();
        for (String code : LANGUAGES) {
            String file = "messages/" + name + "." + code + ".yml";
            Map<String, List<String>> texts = new HashMap<>();
            try {
                addAll(YamlFile.bundled(file), texts);
                addAll(YamlFile.read(folder, file), texts);
            } catch (IOException e) {
                LOG.warn("The default messages apply, because of this: {}", e.getMessage());
                sound = false;
            }
            loaded.put(code, texts);
        }
        byLanguage = loaded;
        constants.clear();
        return sound;
    }

    private static void addAll(YamlFile file, Map<String, List<String>> texts) {
        file.keys().forEach(key -> texts.put(key, file.list(key)));
    }

    /** Sends a message as chat. One that the admin has emptied is not sent. */
    public void send(CommandSource reader, String key, Object... values) {
        lines(reader, key, values).forEach(reader::send);
    }

    /** Returns a message's first line. */
    public Component text(CommandSource reader, String key, Object... values) {
        return lines(reader, key, values).stream().findFirst().orElse(Component.empty());
    }

    public List<Component> lines(CommandSource reader, String key, Object... values) {
        List<String> templates =
                find(reader, key)
                        .orElseThrow(
                                () ->
                                        new IllegalArgumentException(
                                                "No message " + key + " in " + name));
        TagResolver[] tags = new TagResolver[values.length / 2];
        for (int i = 0; i < tags.length; i++) {
            Object value = values[2 * i + 1];
            Component shown =
                    value instanceof Component component
                            ? component
                            : Component.text(String.valueOf(value).replace("§", ""));
            tags[i] = Placeholder.component((String) values[2 * i], shown);
        }
        return templates.equals(List.of(""))
                ? List.of()
                : templates.stream().map(template -> render(template, tags)).toList();
    }

    private Component render(String template, TagResolver[] tags) {
        return tags.length == 0
                ? constants.computeIfAbsent(template, unused -> parse(template, tags))
                : parse(template, tags);
    }

    private static Component parse(String template, TagResolver[] tags) {
        // MiniMessage throws at the old colour sign, which an admin may well paste into a file.
        return MiniMessage.miniMessage().deserialize(template.replace('§', '&'), tags);
    }

    /** Says why a command was not applied, and gives the id of a case that it opened. */
    public void refuse(CommandSource reader, Reply<?> reply) {
        reader.send(reason(reader, reply.code(), reply.message()));
        if (!reply.header().getCaseId().isEmpty()) {
            send(reader, "case.opened", "id", reply.header().getCaseId());
        }
    }

    /** Returns the message "refusal.CODE", or else the cluster's own sentence. */
    public Component reason(CommandSource reader, String code, String sentence) {
        String key = "refusal." + code;
        return text(reader, has(reader, key) ? key : "refusal.other", "reason", sentence);
    }

    public boolean has(CommandSource reader, String key) {
        return find(reader, key).isPresent();
    }

    /** Writes a number as the reader's language does, with up to three decimals. */
    public String number(CommandSource reader, Number value) {
        return NumberFormat.getInstance(Locale.forLanguageTag(languageOf(reader))).format(value);
    }

    private Optional<List<String>> find(CommandSource reader, String key) {
        return Optional.ofNullable(byLanguage.get(languageOf(reader)).get(key))
                .or(() -> common == null ? Optional.empty() : common.find(reader, key));
    }

    private String languageOf(CommandSource reader) {
        String wanted = language.equals("auto") ? reader.locale().getLanguage() : language;
        return LANGUAGES.contains(wanted) ? wanted : "en";
    }
}
