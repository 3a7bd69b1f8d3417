package lootworks.paper;

import io.papermc.paper.persistence.PersistentDataContainerView;
import io.papermc.paper.registry.RegistryAccess;
import io.papermc.paper.registry.RegistryKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import lootworks.plugin.platform.GameItem;
import net.kyori.adventure.text.Component;
import org.bukkit.NamespacedKey;
import org.bukkit.enchantments.Enchantment;
import org.bukkit.inventory.ItemStack;
import org.bukkit.inventory.meta.Damageable;
import org.bukkit.inventory.meta.EnchantmentStorageMeta;
import org.bukkit.inventory.meta.ItemMeta;
import org.bukkit.persistence.PersistentDataContainer;
import org.bukkit.persistence.PersistentDataType;

/** A copy of an item stack, which nothing changes. */
public final class PaperItem implements GameItem {
    private static final List<PersistentDataType<?, ?>> TAG_TYPES =
            List.of(
                    PersistentDataType.STRING,
                    PersistentDataType.INTEGER,
                    PersistentDataType.BYTE,
                    PersistentDataType.LONG,
                    PersistentDataType.DOUBLE);

    private final ItemStack stack;

    PaperItem(ItemStack stack) {
        this.stack = stack;
    }

    /** Returns nothing for null or an empty stack. */
    public static Optional<GameItem> of(ItemStack stack) {
        return stack == null || stack.isEmpty()
                ? Optional.empty()
                : Optional.of(new PaperItem(stack.clone()));
    }

    public static ItemStack stackOf(GameItem item) {
        return ((PaperItem) item).stack.clone();
    }

    @Override
    public String material() {
        return stack.getType().name();
    }

    @Override
    public int amount() {
        return stack.getAmount();
    }

    @Override
    public int maxAmount() {
        return stack.getMaxStackSize();
    }

    @Override
    public OptionalInt damage() {
        return stack.getItemMeta() instanceof Damageable wear
                        && (wear.hasMaxDamage() || stack.getType().getMaxDurability() > 0)
                ? OptionalInt.of(wear.getDamage())
                : OptionalInt.empty();
    }

    @Override
    public Map<String, Integer> enchantments() {
        ItemMeta meta = stack.getItemMeta();
        Map<String, Integer> levels = new HashMap<>();
        BiConsumer<Enchantment, Integer> add =
                (enchantment, level) ->
                        levels.merge(enchantment.key().asMinimalString(), level, Math::max);
        meta.getEnchants().forEach(add);
        if (meta instanceof EnchantmentStorageMeta book) {
            book.getStoredEnchants().forEach(add);
        }
        return levels;
    }

    @Override
    public Optional<Component> name() {
        return Optional.ofNullable(stack.getItemMeta().customName());
    }

    @Override
    public List<Component> lore() {
        return Objects.requireNonNullElse(stack.lore(), List.of());
    }

    @Override
    public Map<String, Object> tags() {
        PersistentDataContainerView data = stack.getPersistentDataContainer();
        Map<String, Object> tags = new HashMap<>();
        for (NamespacedKey key : data.getKeys()) {
            TAG_TYPES.stream()
                    .filter(type -> data.has(key, type))
                    .findFirst()
                    .ifPresent(type -> tags.put(key.toString(), data.get(key, type)));
        }
        return tags;
    }

    @Override
    public byte[] encode() {
        return stack.serializeAsBytes();
    }

    @Override
    public boolean isSimilar(GameItem other) {
        return stack.isSimilar(((PaperItem) other).stack);
    }

    @Override
    public GameItem withAmount(int amount) {
        return new PaperItem(stack.asQuantity(amount));
    }

    @Override
    public GameItem withDamage(int damage) {
        return edited(meta -> ((Damageable) meta).setDamage(damage));
    }

    @Override
    public GameItem withEnchantments(Map<String, Integer> enchantments) {
        return edited(
                meta -> {
                    meta.removeEnchantments();
                    if (meta instanceof EnchantmentStorageMeta book) {
                        List.copyOf(book.getStoredEnchants().keySet())
                                .forEach(book::removeStoredEnchant);
                    }
                    enchantments.forEach(
                            (name, level) ->
                                    enchantment(name)
                                            .ifPresent(
                                                    enchantment -> {
                                                        if (meta
                                                                instanceof
                                                                EnchantmentStorageMeta book) {
                                                            book.addStoredEnchant(
                                                                    enchantment, level, true);
                                                        } else {
                                                            meta.addEnchant(
                                                                    enchantment, level, true);
                                                        }
                                                    }));
                });
    }

    static Optional<Enchantment> enchantment(String name) {
        return Optional.ofNullable(NamespacedKey.fromString(name))
                .map(RegistryAccess.registryAccess().getRegistry(RegistryKey.ENCHANTMENT)::get);
    }

    @Override
    public GameItem withName(Component name) {
        return edited(meta -> meta.customName(name));
    }

    @Override
    public GameItem withLore(List<Component> lore) {
        return edited(meta -> meta.lore(lore.isEmpty() ? null : lore));
    }

    @Override
    public GameItem withTag(String name, Object value) {
        NamespacedKey key = NamespacedKey.fromString(name);
        if (key == null) {
            throw new IllegalArgumentException(name + " cannot be the name of a tag.");
        }
        return edited(
                meta -> {
                    PersistentDataContainer data = meta.getPersistentDataContainer();
                    switch (value) {
                        case null -> data.remove(key);
                        case Byte number -> data.set(key, PersistentDataType.BYTE, number);
                        case Integer number -> data.set(key, PersistentDataType.INTEGER, number);
                        case Long number -> data.set(key, PersistentDataType.LONG, number);
                        case Double number -> data.set(key, PersistentDataType.DOUBLE, number);
                        default -> data.set(key, PersistentDataType.STRING, (String) value);
                    }
                });
    }

    private GameItem edited(Consumer<ItemMeta> edit) {
        ItemStack copy = stack.clone();
        copy.editMeta(edit);
        return new PaperItem(copy);
    }
}
