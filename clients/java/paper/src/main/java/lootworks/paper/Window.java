package lootworks.paper;

import lootworks.plugin.platform.MenuView;
import org.bukkit.Bukkit;
import org.bukkit.inventory.Inventory;
import org.bukkit.inventory.InventoryHolder;
import org.bukkit.inventory.ItemStack;

/** The chest menu that one player has open. */
final class Window {
    /** Marks an inventory as a menu, so that no click in it moves an item. */
    static final class Chest implements InventoryHolder {
        private final MenuView first;
        private final Inventory inventory;

        private Chest(MenuView first) {
            this.first = first;
            inventory = Bukkit.createInventory(this, 9 * first.rows(), first.title());
        }

        @Override
        public Inventory getInventory() {
            return inventory;
        }
    }

    private final LootworksPaper plugin;
    private final PaperPlayer player;
    private Chest current;
    private boolean inClick;

    Window(LootworksPaper plugin, PaperPlayer player) {
        this.plugin = plugin;
        this.player = player;
    }

    void show(MenuView view) {
        boolean isNew =
                current == null
                        || current.first.rows() != view.rows()
                        || !current.first.title().equals(view.title());
        Chest chest = isNew ? new Chest(view) : current;
        current = chest;
        ItemStack[] contents = new ItemStack[chest.inventory.getSize()];
        view.icons().forEach((slot, icon) -> contents[slot] = PaperItem.stackOf(icon));
        chest.inventory.setContents(contents);
        if (isNew) {
            outsideClick(
                    () -> {
                        if (chest.equals(current)
                                && player.bukkit().openInventory(chest.inventory) == null) {
                            player.scheduler().execute(() -> closed(chest));
                        }
                    });
        }
    }

    void close() {
        current = null;
        outsideClick(
                () -> {
                    Inventory top = player.bukkit().getOpenInventory().getTopInventory();
                    if (current == null && top != null && top.getHolder() instanceof Chest) {
                        player.bukkit().closeInventory();
                    }
                });
    }

    /** Passes a click on, unless it was in a menu that another has replaced. */
    void clicked(Chest chest, Runnable passOn) {
        inClick = true;
        try {
            if (chest.equals(current)) {
                passOn.run();
            }
        } finally {
            inClick = false;
        }
    }

    void closed(Chest chest) {
        if (chest.equals(current)) {
            current = null;
            plugin.events().menuClosed(player);
        }
    }

    /** Bukkit forbids opening or closing an inventory while it handles a click. */
    private void outsideClick(Runnable task) {
        if (inClick) {
            player.scheduler().later(1, task);
        } else {
            task.run();
        }
    }
}
