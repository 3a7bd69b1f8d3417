package lootworks.plugin.items;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import lootworks.v1.Enchantment;
import lootworks.v1.Item;
import net.kyori.adventure.text.Component;

/** Draws an item's level, custom enchantments and owner under the lore that it was written with. */
public final class Lore {
    private final LootworksPlugin plugin;

    Lore(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Returns what players call an item: its name, or else the game's name for its material. */
    public static Component nameOf(Item item) {
        return item.getName().isEmpty()
                ? Component.text(title(item.getMaterial()))
                : Text.coloured(item.getName());
    }

    /** Turns "elitemobs:loud_strikes" into "Loud Strikes". */
    static String title(String id) {
        return Stream.of(id.substring(id.indexOf(':') + 1).toLowerCase(Locale.ROOT).split("_"))
                .filter(word -> !word.isEmpty())
                .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                .collect(Collectors.joining(" "));
    }

    /** Returns the lore without the lines that {@link #redraw} added. */
    static List<Component> written(GameItem item) {
        List<Component> lore = item.lore();
        int drawn = Tags.number(item.tags(), Tags.DRAWN_LINES).orElse(0).intValue();
        return lore.subList(0, Math.max(0, lore.size() - Math.max(0, drawn)));
    }

    static GameItem rewritten(GameItem item, Item wanted) {
        List<Component> lines =
                wanted.getLoreList().stream().map(Text::coloured).map(Text::upright).toList();
        GameItem plain = item.withLore(lines).withTag(Tags.DRAWN_LINES, null);
        // EliteMobs rebuilds an item's lore from this tag.
        String custom = String.join("\n", lines.stream().map(Text::sections).toList());
        return wanted.getElite() ? plain.withTag(Tags.CUSTOM_LORE, custom) : plain;
    }

    /** Returns the fields that the drawn lines depend on. */
    static List<Object> facts(Item item) {
        return List.of(
                item.getElite(),
                item.getLevel(),
                item.getOwner(),
                item.getPrestigeTag(),
                item.getEnchantmentsList());
    }

    GameItem redraw(GameItem item, Item facts) {
        Optional<EliteMobs> eliteMobs =
                plugin.platform().eliteMobs().filter(unused -> facts.getElite());
        if (eliteMobs.isPresent()) {
            return eliteMobs.get().redraw(item.withTag(Tags.DRAWN_LINES, null));
        }
        List<Component> drawn = new ArrayList<>();
        if (facts.getElite() && facts.getLevel() > 0) {
            drawn.addAll(lines("item.level", "level", Math.round(facts.getLevel())));
        }
        Map<String, Integer> shown = item.enchantments();
        for (Enchantment enchantment : facts.getEnchantmentsList()) {
            if (shown.getOrDefault(enchantment.getName(), 0) != enchantment.getLevel()) {
                drawn.addAll(
                        lines(
                                "item.enchantment",
                                "name",
                                title(enchantment.getName()),
                                "level",
                                enchantment.getLevel()));
            }
        }
        if (!facts.getOwner().isEmpty()) {
            Optional<String> owner =
                    Targets.uuid(facts.getOwner()).flatMap(plugin.targets()::knownName);
            drawn.addAll(
                    lines(
                            owner.isPresent() ? "item.bound-to" : "item.bound",
                            "player",
                            owner.orElse("")));
        }
        return item.withLore(
                        Stream.concat(written(item).stream(), drawn.stream().map(Text::upright))
                                .toList())
                .withTag(Tags.DRAWN_LINES, drawn.isEmpty() ? null : drawn.size());
    }

    /** An item looks the same to everyone, so its lines are in the console's language. */
    private List<Component> lines(String key, Object... values) {
        return plugin.messages().lines(plugin.platform().console(), key, values);
    }
}
