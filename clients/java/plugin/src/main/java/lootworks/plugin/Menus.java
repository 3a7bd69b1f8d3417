package lootworks.plugin;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.MenuView;
import net.kyori.adventure.text.Component;

/** Each player's open menu. Call it on the player's scheduler. */
public final class Menus {
    private final LootworksPlugin plugin;
    private final Map<UUID, Menu> open = new ConcurrentHashMap<>();

    Menus(LootworksPlugin plugin) {
        this.plugin = plugin;
    }

    /** Shows a menu in place of any other, unless the player has left. */
    public void show(GamePlayer player, Menu menu) {
        if (plugin.isHere(player)) {
            player.showMenu(new MenuView(menu.title, menu.rows, Map.copyOf(menu.icons)));
            open.put(player.id(), menu);
        }
    }

    /** Tells whether the player still looks at this menu, so that a late answer may redraw it. */
    public boolean isOpen(GamePlayer player, Menu menu) {
        return menu != null && menu.equals(open.get(player.id()));
    }

    public void close(GamePlayer player) {
        if (open.containsKey(player.id())) {
            player.closeMenu();
            closed(player);
        }
    }

    /** Makes an icon. The first line is its name, and the others are its lore. */
    public GameItem icon(String material, List<Component> lines) {
        List<Component> upright = lines.stream().map(Text::upright).toList();
        return plugin.platform()
                .item(material, "")
                .withName(upright.isEmpty() ? Component.empty() : upright.get(0))
                .withLore(upright.stream().skip(1).toList());
    }

    void clicked(GamePlayer player, int slot, Click click) {
        Menu menu = open.get(player.id());
        if (menu != null && menu.buttons.containsKey(slot) && plugin.admits(player)) {
            menu.buttons.get(slot).accept(click);
        }
    }

    void inventoryClicked(GamePlayer player, int slot) {
        Menu menu = open.get(player.id());
        if (menu != null && slot >= 0 && slot < GamePlayer.SLOTS && plugin.admits(player)) {
            menu.inventoryClicked.accept(slot);
        }
    }

    void closed(GamePlayer player) {
        Menu menu = open.remove(player.id());
        if (menu != null) {
            menu.closed.run();
        }
    }
}
