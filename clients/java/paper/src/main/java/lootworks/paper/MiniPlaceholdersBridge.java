package lootworks.paper;

import io.github.miniplaceholders.api.Expansion;
import java.util.List;
import java.util.stream.Stream;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Placeholders;
import net.kyori.adventure.text.Component;
import net.kyori.adventure.text.minimessage.tag.Tag;
import org.bukkit.entity.Player;

/**
 * Offers the placeholders to MiniPlaceholders, as {@code <crate_keys:vote>} and {@code
 * <lootworks_coins>}.
 */
final class MiniPlaceholdersBridge {
    private static final String CRATE = "crate_";

    private MiniPlaceholdersBridge() {}

    /** Returns what undoes it. */
    static Runnable install(LootworksPlugin core) {
        List<Expansion> expansions = expansions(core);
        expansions.forEach(Expansion::register);
        return () -> expansions.forEach(Expansion::unregister);
    }

    static List<Expansion> expansions(LootworksPlugin core) {
        Expansion.Builder crate = Expansion.builder("crate");
        Expansion.Builder others = Expansion.builder("lootworks");
        Stream.concat(Placeholders.PLAIN.stream(), Placeholders.WITH_ID.stream())
                .forEach(
                        name ->
                                (name.startsWith(CRATE) ? crate : others)
                                        .audiencePlaceholder(
                                                Player.class,
                                                name.replace(CRATE, ""),
                                                (player, arguments, context) -> {
                                                    String whole =
                                                            arguments.hasNext()
                                                                    ? name
                                                                            + ":"
                                                                            + arguments
                                                                                    .pop()
                                                                                    .value()
                                                                    : name;
                                                    return Tag.selfClosingInserting(
                                                            Component.text(
                                                                    core.placeholders()
                                                                            .value(
                                                                                    player
                                                                                            .getUniqueId(),
                                                                                    whole)
                                                                            .orElse("")));
                                                }));
        return List.of(crate.build(), others.build());
    }
}
