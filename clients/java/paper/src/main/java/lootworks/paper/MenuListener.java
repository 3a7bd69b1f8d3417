package lootworks.paper;

import java.util.Set;
import lootworks.plugin.platform.Click;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.inventory.ClickType;
import org.bukkit.event.inventory.InventoryClickEvent;
import org.bukkit.event.inventory.InventoryCloseEvent;
import org.bukkit.event.inventory.InventoryDragEvent;
import org.bukkit.event.inventory.InventoryInteractEvent;

/** Keeps every item in place while a menu is open, and passes the clicks on. */
final class MenuListener implements Listener {
    private static final Set<ClickType> PRESSES =
            Set.of(ClickType.LEFT, ClickType.SHIFT_LEFT, ClickType.RIGHT, ClickType.SHIFT_RIGHT);

    private final LootworksPaper plugin;

    MenuListener(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    /** Runs late, so that no other plugin takes the cancellation back. */
    @EventHandler(priority = EventPriority.HIGHEST)
    public void onClick(InventoryClickEvent event) {
        if (event.getInventory().getHolder() instanceof Window.Chest chest) {
            event.setCancelled(true);
            if (PRESSES.contains(event.getClick()) && event.getClickedInventory() != null) {
                plugin.visit(event.getWhoClicked())
                        .ifPresent(
                                player ->
                                        player.window()
                                                .clicked(chest, () -> passOn(player, event)));
            }
        }
    }

    /** Runs early, so that plugins which act on clicks leave a menu's pictures alone. */
    @EventHandler(priority = EventPriority.LOWEST)
    public void beforeClick(InventoryClickEvent event) {
        cancelInMenu(event);
    }

    @EventHandler(priority = EventPriority.HIGHEST)
    public void onDrag(InventoryDragEvent event) {
        cancelInMenu(event);
    }

    @EventHandler(priority = EventPriority.MONITOR)
    public void onClose(InventoryCloseEvent event) {
        if (event.getInventory().getHolder() instanceof Window.Chest chest) {
            plugin.visit(event.getPlayer()).ifPresent(player -> player.window().closed(chest));
        }
    }

    private static void cancelInMenu(InventoryInteractEvent event) {
        if (event.getInventory().getHolder() instanceof Window.Chest) {
            event.setCancelled(true);
        }
    }

    private void passOn(PaperPlayer player, InventoryClickEvent event) {
        if (event.getRawSlot() < event.getInventory().getSize()) {
            plugin.events()
                    .menuClicked(
                            player,
                            event.getRawSlot(),
                            event.isRightClick() ? Click.RIGHT : Click.LEFT);
        } else {
            plugin.events().inventoryClicked(player, event.getSlot());
        }
    }
}
