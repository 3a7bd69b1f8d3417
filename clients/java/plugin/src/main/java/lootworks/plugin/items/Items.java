package lootworks.plugin.items;

import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Text;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.Platform;
import lootworks.v1.Enchantment;
import lootworks.v1.Item;
import net.kyori.adventure.text.Component;

/** Converts between the server's items and the cluster's. */
public final class Items {
    /** The highest level that the game itself stores. A higher one is kept in a tag. */
    private static final int VANILLA_LEVEL_LIMIT = 255;

    private final Platform platform;
    private final Lore lore;

    public Items(LootworksPlugin plugin) {
        platform = plugin.platform();
        lore = new Lore(plugin);
    }

    /** Reads the fields that rules need. It has no blob, so it is for quotes and reports. */
    public Item describe(GameItem item) {
        Map<String, Object> tags = item.tags();
        Item.Builder described =
                Item.newBuilder()
                        .setMaterial(item.material())
                        .setAmount(item.amount())
                        .setElite(tags.containsKey(Tags.ELITE))
                        .setCustomItemId(customId(tags))
                        .setLevel(level(item, tags))
                        .setOwner(Tags.text(tags, Tags.OWNER))
                        .setPrestigeTag(
                                Tags.number(tags, Tags.PRESTIGE)
                                        .map(String::valueOf)
                                        .orElse(Tags.text(tags, Tags.PRESTIGE_TEXT)))
                        .setSerial(Tags.text(tags, Tags.SERIAL))
                        .setRevision(Tags.number(tags, Tags.REVISION).orElse(0).longValue())
                        .setName(item.name().map(Text::codes).orElse(""))
                        .addAllLore(Lore.written(item).stream().map(Text::codes).toList());
        item.damage().ifPresent(damage -> described.getDurabilityBuilder().setDamage(damage));
        trueLevels(item, tags)
                .forEach(
                        (name, level) ->
                                described.addEnchantmentsBuilder().setName(name).setLevel(level));
        return described.build();
    }

    /** Describes an item whole, to stake it. Elite gear that has no serial gets one. */
    public Item stake(GameItem item) {
        Item.Builder staked =
                describe(item).toBuilder().setBlob(ByteString.copyFrom(item.encode()));
        if (staked.getElite()
                && staked.getSerial().isEmpty()
                && item.maxAmount() == 1
                && item.amount() == 1) {
            staked.setSerial(UUID.randomUUID().toString());
        }
        return staked.build();
    }

    /**
     * Builds an item to show, with as much of its amount as fits one slot. What the server cannot
     * build is shown as a barrier.
     */
    public GameItem picture(Item item) {
        GameItem unit;
        try {
            unit = unit(item);
        } catch (IllegalArgumentException e) {
            unit = platform.item("BARRIER", "").withName(Component.text(item.getMaterial()));
        }
        return unit.withAmount(Math.max(1, Math.min(item.getAmount(), unit.maxAmount())));
    }

    /**
     * Builds an item whatever its amount, which the caller sets. It changes only what differs from
     * the blob, so an untouched item still stacks with its like.
     *
     * @throws IllegalArgumentException if the server does not know its material, components or blob
     */
    public GameItem unit(Item wanted) {
        boolean isNew = wanted.getBlob().isEmpty();
        GameItem start =
                isNew
                        ? platform.item(wanted.getMaterial(), wanted.getComponents())
                        : platform.decode(wanted.getBlob().toByteArray());
        Item before = describe(start);
        GameItem item = withEnchantments(withFacts(start, before, wanted), before, wanted);
        Item after = describe(item);
        boolean factsChanged = !Lore.facts(after).equals(Lore.facts(before));
        if (wanted.hasDurability() && !wanted.getDurability().equals(before.getDurability())) {
            item = item.withDamage(wanted.getDurability().getDamage());
        }
        // In an item that the cluster makes, an empty field says nothing against its components.
        if (!wanted.getName().isEmpty() && !wanted.getName().equals(before.getName())) {
            item = item.withName(Text.upright(Text.coloured(wanted.getName())));
        }
        if (!wanted.getLoreList().equals(before.getLoreList())
                && (!isNew || wanted.getLoreCount() > 0)) {
            item = Lore.rewritten(item, wanted);
            factsChanged = true;
        }
        return factsChanged ? lore.redraw(item, after) : item;
    }

    private static GameItem withFacts(GameItem start, Item before, Item wanted) {
        boolean isNew = wanted.getBlob().isEmpty();
        Map<String, Object> old = tagsOf(before);
        Map<String, Object> next = tagsOf(wanted);
        GameItem item = start;
        for (String key : old.keySet()) {
            item = isNew || next.containsKey(key) ? item : item.withTag(key, null);
        }
        for (Map.Entry<String, Object> tag : next.entrySet()) {
            item =
                    tag.getValue().equals(old.get(tag.getKey()))
                            ? item
                            : item.withTag(tag.getKey(), tag.getValue());
        }
        return item;
    }

    private static Map<String, Object> tagsOf(Item item) {
        Map<String, Object> tags = new HashMap<>();
        String id = item.getCustomItemId();
        String prestige = item.getPrestigeTag();
        tags.put(Tags.isKey(Tags.ofFile(id)) ? Tags.ofFile(id) : Tags.ID, id);
        tags.put(Tags.OWNER, item.getOwner());
        tags.put(Tags.SERIAL, item.getSerial());
        if (prestige.matches("0|[1-9][0-9]{0,8}")) {
            tags.put(Tags.PRESTIGE, Integer.valueOf(prestige));
        } else {
            tags.put(Tags.PRESTIGE_TEXT, prestige);
        }
        if (item.getElite()) {
            tags.put(Tags.ELITE, (byte) 1);
        }
        if (item.getElite() || item.getLevel() != 0) {
            tags.put(Tags.LEVEL, (int) Math.round(item.getLevel()));
        }
        if (item.getLevel() != Math.rint(item.getLevel())) {
            tags.put(Tags.EXACT_LEVEL, item.getLevel());
        }
        if (item.getRevision() != 0) {
            tags.put(Tags.REVISION, item.getRevision());
        }
        tags.values().removeIf(""::equals);
        return tags;
    }

    private GameItem withEnchantments(GameItem start, Item before, Item wanted) {
        Map<String, Integer> old = levels(before);
        Map<String, Integer> next = new TreeMap<>(wanted.getBlob().isEmpty() ? old : Map.of());
        next.putAll(levels(wanted));
        if (next.equals(old)) {
            return start;
        }
        Optional<EliteMobs> eliteMobs = platform.eliteMobs().filter(unused -> wanted.getElite());
        Map<String, Integer> vanilla = new HashMap<>();
        next.forEach(
                (name, level) ->
                        vanilla.put(
                                name,
                                Math.min(
                                        VANILLA_LEVEL_LIMIT,
                                        eliteMobs
                                                .map(bridge -> bridge.vanillaLevel(name, level))
                                                .orElse(level))));
        GameItem item = start.withEnchantments(vanilla);
        Map<String, Integer> shown = item.enchantments();
        for (String name : old.keySet()) {
            item = item.withTag(Tags.ofEnchantment(name), null);
        }
        // A tag is needed wherever the game's own level does not tell the truth.
        for (Map.Entry<String, Integer> level : next.entrySet()) {
            if (!level.getValue().equals(shown.get(level.getKey()))) {
                item = item.withTag(Tags.ofEnchantment(level.getKey()), level.getValue());
            }
        }
        int weight = next.values().stream().mapToInt(Integer::intValue).sum();
        return wanted.getElite() ? item.withTag(Tags.ENCHANTMENT_COUNT, weight) : item;
    }

    private static Map<String, Integer> levels(Item item) {
        Map<String, Integer> levels = new TreeMap<>();
        for (Enchantment enchantment : item.getEnchantmentsList()) {
            if (enchantment.getLevel() > 0) {
                levels.put(
                        enchantment.getName().replaceFirst("^minecraft:", ""),
                        enchantment.getLevel());
            }
        }
        return levels;
    }

    private static Map<String, Integer> trueLevels(GameItem item, Map<String, Object> tags) {
        Map<String, Integer> levels = new TreeMap<>(item.enchantments());
        tags.forEach(
                (key, value) -> {
                    if (value instanceof Integer level && level > 0) {
                        Tags.enchantmentOf(key).ifPresent(name -> levels.put(name, level));
                    }
                });
        return levels;
    }

    private double level(GameItem item, Map<String, Object> tags) {
        return Tags.number(tags, Tags.EXACT_LEVEL)
                .or(() -> Tags.number(tags, Tags.LEVEL))
                .or(
                        () ->
                                platform.eliteMobs()
                                        .filter(unused -> tags.containsKey(Tags.ELITE))
                                        .map(bridge -> bridge.level(item)))
                .orElse(0)
                .doubleValue();
    }

    private static String customId(Map<String, Object> tags) {
        return tags.entrySet().stream()
                .filter(
                        tag ->
                                tag.getValue() instanceof String file
                                        && tag.getKey().equals(Tags.ofFile(file)))
                .map(tag -> (String) tag.getValue())
                .findAny()
                .orElse(Tags.text(tags, Tags.ID));
    }
}
