package lootworks.plugin;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import net.kyori.adventure.text.Component;

/** A chest menu that is being put together. {@link Menus#show} shows it. */
public final class Menu {
    final Component title;
    final int rows;
    final Map<Integer, GameItem> icons = new HashMap<>();
    final Map<Integer, Consumer<Click>> buttons = new HashMap<>();
    Consumer<Integer> inventoryClicked = slot -> {};
    Runnable closed = () -> {};

    public Menu(Component title, int rows) {
        this.title = title;
        this.rows = rows;
    }

    /** Adds an icon whose click does nothing. */
    public Menu icon(int slot, GameItem icon) {
        icons.put(slot, icon);
        return this;
    }

    public Menu button(int slot, GameItem icon, Consumer<Click> clicked) {
        buttons.put(slot, clicked);
        return icon(slot, icon);
    }

    /** Takes the slot of each click in the player's own inventory. No item moves. */
    public Menu onInventoryClick(Consumer<Integer> clicked) {
        inventoryClicked = clicked;
        return this;
    }

    /** Runs when the menu is closed or its player quits, but not when another takes its place. */
    public Menu onClose(Runnable task) {
        closed = task;
        return this;
    }
}
