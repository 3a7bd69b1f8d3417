package lootworks.plugin;

import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.format.TextDecoration;
import net.kyori.adventure.text.serializer.legacy.LegacyComponentSerializer;
import net.kyori.adventure.text.serializer.plain.PlainTextComponentSerializer;

/** Converts between components and the colour codes that the cluster's config files use. */
public final class Text {
    private static final LegacyComponentSerializer CODES =
            LegacyComponentSerializer.builder().character('&').hexColors().build();

    private Text() {}

    /** Reads codes such as "&amp;a" and "&amp;#ff8800". Never pass it what a player typed. */
    public static Component coloured(String text) {
        return CODES.deserialize(text.replace('§', '&'));
    }

    public static String codes(Component text) {
        return CODES.serialize(text);
    }

    public static String plain(Component text) {
        return PlainTextComponentSerializer.plainText().serialize(text);
    }

    /** Switches off the italics that the game gives to an item's name and lore. */
    public static Component upright(Component text) {
        return text.decorationIfAbsent(TextDecoration.ITALIC, TextDecoration.State.FALSE);
    }
}
