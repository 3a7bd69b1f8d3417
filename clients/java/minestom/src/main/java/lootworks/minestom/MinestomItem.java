package lootworks.minestom;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import lootworks.plugin.platform.GameItem;
import net.kyori.adventure.key.Key;
import net.kyori.adventure.nbt.BinaryTag;
import net.kyori.adventure.nbt.ByteBinaryTag;
import net.kyori.adventure.nbt.CompoundBinaryTag;
import net.kyori.adventure.nbt.DoubleBinaryTag;
import net.kyori.adventure.nbt.IntBinaryTag;
import net.kyori.adventure.nbt.LongBinaryTag;
import net.kyori.adventure.nbt.StringBinaryTag;
import net.kyori.adventure.nbt.TagStringIO;
import net.kyori.adventure.text.Component;
import net.minestom.server.MinecraftServer;
import net.minestom.server.component.DataComponent;
import net.minestom.server.component.DataComponents;
import net.minestom.server.item.ItemStack;
import net.minestom.server.item.Material;
import net.minestom.server.item.component.CustomData;
import net.minestom.server.item.component.EnchantmentList;
import net.minestom.server.item.enchant.Enchantment;
import net.minestom.server.registry.RegistryKey;

/** A Minestom stack as the plugin sees it. */
public record MinestomItem(ItemStack stack) implements GameItem {
    /** Where Paper keeps plugins' tags in an item's custom data. */
    private static final String TAGS = "PublicBukkitValues";

    public static Optional<GameItem> of(ItemStack stack) {
        return stack.isAir() ? Optional.empty() : Optional.of(new MinestomItem(stack));
    }

    /** Returns air for null. */
    public static ItemStack stackOf(GameItem item) {
        return item == null ? ItemStack.AIR : ((MinestomItem) item).stack;
    }

    static GameItem make(String name, String components) {
        Material material = Material.fromKey(Places.key(name));
        if (material == null || material == Material.AIR) {
            throw new IllegalArgumentException("There is no item " + name + ".");
        }
        if (components.isEmpty()) {
            return new MinestomItem(ItemStack.of(material));
        }
        try {
            return new MinestomItem(
                    ItemStack.fromItemNBT(
                            CompoundBinaryTag.builder()
                                    .putString("id", material.name())
                                    .put(
                                            "components",
                                            TagStringIO.tagStringIO().asCompound(components))
                                    .build()));
        } catch (IOException | RuntimeException failure) {
            throw new IllegalArgumentException(
                    "These are not an item's components: " + components, failure);
        }
    }

    static GameItem decode(byte[] encoded) {
        try {
            return of(ItemStack.fromItemNBT(Nbt.decode(encoded))).orElseThrow();
        } catch (IOException | RuntimeException failure) {
            throw new IllegalArgumentException("These bytes are not an item.", failure);
        }
    }

    @Override
    public byte[] encode() {
        return Nbt.encode(stack.toItemNBT());
    }

    @Override
    public String material() {
        return Places.bukkitName(stack.material().key());
    }

    @Override
    public int amount() {
        return stack.amount();
    }

    @Override
    public int maxAmount() {
        return stack.maxStackSize();
    }

    @Override
    public OptionalInt damage() {
        return stack.has(DataComponents.MAX_DAMAGE)
                ? OptionalInt.of(stack.get(DataComponents.DAMAGE, 0))
                : OptionalInt.empty();
    }

    @Override
    public Map<String, Integer> enchantments() {
        Map<String, Integer> levels = new TreeMap<>();
        stack.get(enchantmentsComponent(), EnchantmentList.EMPTY)
                .enchantments()
                .forEach(
                        (enchantment, level) ->
                                levels.put(enchantment.key().asMinimalString(), level));
        return levels;
    }

    private DataComponent<EnchantmentList> enchantmentsComponent() {
        return stack.material() == Material.ENCHANTED_BOOK
                ? DataComponents.STORED_ENCHANTMENTS
                : DataComponents.ENCHANTMENTS;
    }

    @Override
    public Optional<Component> name() {
        return Optional.ofNullable(stack.get(DataComponents.CUSTOM_NAME));
    }

    @Override
    public List<Component> lore() {
        return stack.get(DataComponents.LORE, List.of());
    }

    @Override
    public Map<String, Object> tags() {
        Map<String, Object> tags = new HashMap<>();
        for (Map.Entry<String, ? extends BinaryTag> entry : customData().getCompound(TAGS)) {
            switch (entry.getValue()) {
                case ByteBinaryTag tag -> tags.put(entry.getKey(), tag.value());
                case IntBinaryTag tag -> tags.put(entry.getKey(), tag.value());
                case LongBinaryTag tag -> tags.put(entry.getKey(), tag.value());
                case DoubleBinaryTag tag -> tags.put(entry.getKey(), tag.value());
                case StringBinaryTag tag -> tags.put(entry.getKey(), tag.value());
                default -> {}
            }
        }
        return tags;
    }

    private CompoundBinaryTag customData() {
        return stack.get(DataComponents.CUSTOM_DATA, CustomData.EMPTY).nbt();
    }

    @Override
    public boolean isSimilar(GameItem other) {
        return stack.isSimilar(stackOf(other));
    }

    @Override
    public GameItem withAmount(int amount) {
        return new MinestomItem(stack.withAmount(amount));
    }

    @Override
    public GameItem withDamage(int damage) {
        return new MinestomItem(stack.with(DataComponents.DAMAGE, damage));
    }

    @Override
    public GameItem withEnchantments(Map<String, Integer> enchantments) {
        Map<RegistryKey<Enchantment>, Integer> known = new HashMap<>();
        enchantments.forEach(
                (name, level) -> {
                    RegistryKey<Enchantment> key =
                            Key.parseable(name)
                                    ? MinecraftServer.getEnchantmentRegistry().getKey(Key.key(name))
                                    : null;
                    if (key != null) {
                        known.put(key, level);
                    }
                });
        return new MinestomItem(stack.with(enchantmentsComponent(), new EnchantmentList(known)));
    }

    @Override
    public GameItem withName(Component name) {
        return new MinestomItem(stack.withCustomName(name));
    }

    @Override
    public GameItem withLore(List<Component> lore) {
        return new MinestomItem(stack.withLore(lore));
    }

    @Override
    public GameItem withTag(String key, Object value) {
        CompoundBinaryTag before = customData().getCompound(TAGS);
        CompoundBinaryTag tags =
                switch (value) {
                    case null -> before.remove(key);
                    case Byte number -> before.putByte(key, number);
                    case Integer number -> before.putInt(key, number);
                    case Long number -> before.putLong(key, number);
                    case Double number -> before.putDouble(key, number);
                    case String text -> before.putString(key, text);
                    default ->
                            throw new IllegalArgumentException(
                                    "A tag cannot hold " + value.getClass());
                };
        CompoundBinaryTag data =
                tags.isEmpty() ? customData().remove(TAGS) : customData().put(TAGS, tags);
        return new MinestomItem(
                data.isEmpty()
                        ? stack.without(DataComponents.CUSTOM_DATA)
                        : stack.with(DataComponents.CUSTOM_DATA, new CustomData(data)));
    }
}
