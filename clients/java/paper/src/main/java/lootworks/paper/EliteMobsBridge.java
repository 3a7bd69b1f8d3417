package lootworks.paper;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Optional;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import org.bukkit.enchantments.Enchantment;
import org.bukkit.inventory.ItemStack;
import org.bukkit.plugin.Plugin;

/**
 * Asks EliteMobs about its items. Two of the three calls are outside its API, so all go by name.
 */
final class EliteMobsBridge implements EliteMobs {
    private static final String PACKAGE = "com.magmaguy.elitemobs.";

    private final Method itemLevel;
    private final Method addsLevelsItself;
    private final Constructor<?> loreWriter;

    private EliteMobsBridge() throws ReflectiveOperationException {
        itemLevel =
                Class.forName(PACKAGE + "api.utils.EliteItemManager")
                        .getMethod("getItemLevel", ItemStack.class);
        addsLevelsItself =
                Class.forName(PACKAGE + "items.EliteEnchantments")
                        .getMethod("isPotentialEliteEnchantment", Enchantment.class);
        loreWriter =
                Class.forName(PACKAGE + "items.EliteItemLore")
                        .getConstructor(ItemStack.class, boolean.class);
    }

    static Optional<EliteMobs> find(Plugin plugin) {
        try {
            return Optional.of(new EliteMobsBridge());
        } catch (ReflectiveOperationException e) {
            plugin.getSLF4JLogger()
                    .warn(
                            "This EliteMobs differs from 10.7, so Lootworks reads only its items' tags, and draws their lore itself: {}",
                            e.toString());
            return Optional.empty();
        }
    }

    @Override
    public double level(GameItem item) {
        return (double) call(() -> itemLevel.invoke(null, PaperItem.stackOf(item)));
    }

    @Override
    public int vanillaLevel(String name, int trueLevel) {
        return PaperItem.enchantment(name)
                .filter(
                        enchantment ->
                                (boolean) call(() -> addsLevelsItself.invoke(null, enchantment)))
                .map(enchantment -> Math.min(trueLevel, enchantment.getMaxLevel()))
                .orElse(trueLevel);
    }

    @Override
    public GameItem redraw(GameItem item) {
        ItemStack stack = PaperItem.stackOf(item);
        call(() -> loreWriter.newInstance(stack, false));
        return new PaperItem(stack);
    }

    private interface Reflective {
        Object call() throws ReflectiveOperationException;
    }

    private static Object call(Reflective method) {
        try {
            return method.call();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("EliteMobs failed on an item.", e);
        }
    }
}
