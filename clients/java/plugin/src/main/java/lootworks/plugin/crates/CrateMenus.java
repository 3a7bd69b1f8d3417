package lootworks.plugin.crates;

import java.util.function.BooleanSupplier;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.Targets;
import lootworks.plugin.Text;
import lootworks.plugin.platform.Click;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CrateClick;
import lootworks.v1.CrateMenu;
import lootworks.v1.CrateMenuSlot;
import lootworks.v1.GetCrateMenu;
import lootworks.v1.PressCrateButton;

/** Draws the menus that the crates worker lays out, and does what each slot says. */
final class CrateMenus {
    private final LootworksPlugin plugin;
    private final Messages messages;
    private final Terms terms;
    private final Openings openings;
    private final Previews previews;

    CrateMenus(
            LootworksPlugin plugin,
            Messages messages,
            Terms terms,
            Openings openings,
            Previews previews) {
        this.plugin = plugin;
        this.messages = messages;
        this.terms = terms;
        this.openings = openings;
        this.previews = previews;
    }

    /** Opens a crate's rewards, or for "" the menu of all crates. */
    void open(GamePlayer player, String crate) {
        fetch(player, crate, 0, () -> true);
    }

    private void fetch(GamePlayer player, String crate, int page, BooleanSupplier stillWanted) {
        if (plugin.isReachable(player)) {
            GetCrateMenu query =
                    GetCrateMenu.newBuilder()
                            .setCrate(crate)
                            .setPage(page)
                            .setPermissions(terms.permissions(player, crate))
                            .build();
            plugin.onApplied(
                    player,
                    messages,
                    plugin.cluster().crates().menu(player.id(), query),
                    layout -> {
                        if (stillWanted.getAsBoolean()) {
                            draw(player, layout);
                        }
                    });
        }
    }

    private void draw(GamePlayer player, CrateMenu layout) {
        Menu menu = new Menu(Text.coloured(layout.getTitle()), layout.getRows());
        for (CrateMenuSlot slot : layout.getSlotsList()) {
            GameItem icon = plugin.items().picture(slot.getItem());
            if (slot.getClick() == CrateClick.CRATE_CLICK_UNSPECIFIED
                    && slot.getButton().isEmpty()) {
                menu.icon(slot.getSlot(), icon);
            } else {
                menu.button(
                        slot.getSlot(),
                        icon,
                        click -> {
                            press(player, layout, slot);
                            follow(player, menu, slot, click);
                        });
            }
        }
        plugin.menus().show(player, menu);
    }

    private void press(GamePlayer player, CrateMenu layout, CrateMenuSlot slot) {
        if (!slot.getButton().isEmpty() && plugin.isReachable(player)) {
            PressCrateButton press =
                    PressCrateButton.newBuilder()
                            .setCrate(layout.getCrate())
                            .setButton(slot.getButton())
                            .setPlayerName(Targets.safeName(player))
                            .build();
            plugin.onAnswer(
                    player,
                    plugin.cluster().crates().pressButton(player.id(), press),
                    reply -> {
                        if (!reply.applied()) {
                            messages.refuse(player, reply);
                        }
                    });
        }
    }

    private void follow(GamePlayer player, Menu menu, CrateMenuSlot slot, Click click) {
        switch (slot.getClick()) {
            case CRATE_CLICK_MENU ->
                    fetch(
                            player,
                            slot.getCrate(),
                            slot.getPage(),
                            () -> plugin.menus().isOpen(player, menu));
            case CRATE_CLICK_OPEN -> {
                plugin.menus().close(player);
                if (click == Click.RIGHT) {
                    openings.openAll(player, slot.getCrate());
                } else {
                    openings.open(player, slot.getCrate(), 1);
                }
            }
            case CRATE_CLICK_PREVIEW -> {
                plugin.menus().close(player);
                previews.show(player, slot.getCrate(), 0);
            }
            case CRATE_CLICK_CLOSE -> plugin.menus().close(player);
            default -> {}
        }
    }
}
