package lootworks.plugin;

import java.util.regex.Pattern;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.format.TextDecoration;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;

/** Converts between components and the colour codes that the cluster's config files use. */
public final class Text {
    private static final LegacyComponentSerializer CODES =
            LegacyComponentSerializer.builder().character('&').hexColors().build();

    private static final LegacyComponentSerializer SECTIONS =
            LegacyComponentSerializer.builder().character('§').hexColors().build();
    private static final Pattern LOOKS_LIKE_CODE = Pattern.compile("(?i)&(?=[0-9a-fk-orx#])");

    private Text() {}

    /** Reads codes such as "&amp;a" and "&amp;#ff8800". Never pass it what a player typed. */
    public static Component coloured(String text) {
        return CODES.deserialize(text.replace('§', '&'));
    }

    /**
     * Writes colour codes. An ampersand in the text that would read as a code, such as one that a
     * player typed into an anvil, becomes a wide one.
     */
    public static String codes(Component text) {
        return LOOKS_LIKE_CODE.matcher(sections(text)).replaceAll("＆").replace('§', '&');
    }

    /** Writes the colour codes that the game's older text has. */
    public static String sections(Component text) {
        return SECTIONS.serialize(text);
    }

    public static String plain(Component text) {
        return PlainTextComponentSerializer.plainText().serialize(text);
    }

    /** Switches off the italics that the game gives to an item's name and lore. */
    public static Component upright(Component text) {
        return text.decorationIfAbsent(TextDecoration.ITALIC, TextDecoration.State.FALSE);
    }
}
