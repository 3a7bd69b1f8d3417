package lootworks.minestom;

import java.util.List;
import lootworks.plugin.platform.MenuView;
import net.minestom.server.entity.Player;
import net.minestom.server.inventory.Inventory;
import net.minestom.server.inventory.InventoryType;

/** The chest window in which one player sees the plugin's menus. */
final class ChestMenu {
    private static final List<InventoryType> BY_ROWS =
            List.of(
                    InventoryType.CHEST_1_ROW,
                    InventoryType.CHEST_2_ROW,
                    InventoryType.CHEST_3_ROW,
                    InventoryType.CHEST_4_ROW,
                    InventoryType.CHEST_5_ROW,
                    InventoryType.CHEST_6_ROW);

    private final Player player;
    private Inventory chest;

    ChestMenu(Player player) {
        this.player = player;
    }

    boolean isOpen() {
        return chest != null && chest == player.getOpenInventory();
    }

    void show(MenuView view) {
        InventoryType type = BY_ROWS.get(view.rows() - 1);
        boolean redraw =
                isOpen()
                        && chest.getInventoryType() == type
                        && chest.getTitle().equals(view.title());
        if (!redraw) {
            chest = new Inventory(type, view.title());
        }
        for (int slot = 0; slot < chest.getSize(); slot++) {
            chest.setItemStack(slot, MinestomItem.stackOf(view.icons().get(slot)));
        }
        if (!redraw) {
            player.openInventory(chest);
        }
    }

    void close() {
        if (isOpen()) {
            player.closeInventory();
        }
    }
}
