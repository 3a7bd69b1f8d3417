package lootworks.plugin.fake;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;
import lootworks.plugin.platform.GameItem;
import net.kyori.adventure.text.Component;

/**
 * An item of the fake server.
 *
 * @param extra stands for all that only the server's own encoding keeps
 */
public record FakeItem(
        String material,
        int amount,
        OptionalInt damage,
        Map<String, Integer> enchantments,
        Optional<Component> name,
        List<Component> lore,
        Map<String, Object> tags,
        String extra)
        implements GameItem {
    private static final List<FakeItem> ENCODED = new CopyOnWriteArrayList<>();

    public static FakeItem of(String material) {
        boolean wears =
                material.matches(
                        ".*(SWORD|AXE|HOE|SHOVEL|BOW|ROD|SHIELD|HELMET|CHESTPLATE|LEGGINGS|BOOTS)");
        return new FakeItem(
                material,
                1,
                wears ? OptionalInt.of(0) : OptionalInt.empty(),
                Map.of(),
                Optional.empty(),
                List.of(),
                Map.of(),
                "");
    }

    static FakeItem decode(byte[] encoded) {
        if (encoded.length != Integer.BYTES) {
            throw new IllegalArgumentException("These bytes are not an item.");
        }
        return ENCODED.get(ByteBuffer.wrap(encoded).getInt());
    }

    @Override
    public byte[] encode() {
        if (!ENCODED.contains(this)) {
            ENCODED.add(this);
        }
        return ByteBuffer.allocate(Integer.BYTES).putInt(ENCODED.indexOf(this)).array();
    }

    @Override
    public int maxAmount() {
        return damage.isPresent() || material.matches("ENCHANTED_BOOK|.*POTION") ? 1 : 64;
    }

    @Override
    public boolean isSimilar(GameItem other) {
        return withAmount(1).equals(other.withAmount(1));
    }

    @Override
    public FakeItem withAmount(int value) {
        assertTrue(value >= 1 && value <= 99, "A server cannot save a stack of " + value);
        return new FakeItem(material, value, damage, enchantments, name, lore, tags, extra);
    }

    @Override
    public FakeItem withDamage(int value) {
        return new FakeItem(
                material, amount, OptionalInt.of(value), enchantments, name, lore, tags, extra);
    }

    @Override
    public FakeItem withEnchantments(Map<String, Integer> value) {
        assertTrue(value.values().stream().allMatch(level -> level >= 1 && level <= 255));
        Map<String, Integer> known = new HashMap<>(value);
        known.keySet().removeIf(enchantment -> enchantment.contains(":"));
        return new FakeItem(material, amount, damage, Map.copyOf(known), name, lore, tags, extra);
    }

    @Override
    public FakeItem withName(Component value) {
        return new FakeItem(
                material, amount, damage, enchantments, Optional.of(value), lore, tags, extra);
    }

    @Override
    public FakeItem withLore(List<Component> value) {
        return new FakeItem(
                material, amount, damage, enchantments, name, List.copyOf(value), tags, extra);
    }

    @Override
    public FakeItem withTag(String key, Object value) {
        assertTrue(key.matches("[a-z0-9._-]+:[a-z0-9/._-]+"), "A server refuses the key " + key);
        Map<String, Object> changed = new HashMap<>(tags);
        changed.compute(key, (unused, before) -> value);
        return new FakeItem(
                material, amount, damage, enchantments, name, lore, Map.copyOf(changed), extra);
    }

    public FakeItem withExtra(String value) {
        return new FakeItem(material, amount, damage, enchantments, name, lore, tags, value);
    }
}
