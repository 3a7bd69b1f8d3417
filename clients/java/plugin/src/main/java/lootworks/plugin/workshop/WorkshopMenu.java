package lootworks.plugin.workshop;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.items.InputMenu;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.WorkshopTerms;

/** What the workshop's menus share: they are drawn from the catalog, and ask it before a stake. */
abstract class WorkshopMenu extends InputMenu {
    protected final Catalog catalog;

    private boolean refreshed;

    WorkshopMenu(LootworksPlugin plugin, GamePlayer player, Messages messages, Catalog catalog) {
        super(plugin, player, messages);
        this.catalog = catalog;
    }

    /** Stakes the picks, and tells the player what came of it. */
    protected abstract CompletableFuture<?> stake();

    @Override
    protected void changed() {
        if (!refreshed) {
            refreshed = true;
            plugin.onAnswer(player, terms(), unused -> redraw());
        }
        redraw();
    }

    protected final void confirm(Menu menu, int slot, GameItem icon) {
        confirm(menu, slot, icon, this::terms, unused -> stake());
    }

    protected final List<String> permissions() {
        return player.has(Soulbind.BYPASS) ? List.of(Soulbind.BYPASS) : List.of();
    }

    /** The terms are about nobody, so their answer does not arrive on the player's scheduler. */
    private CompletableFuture<Reply<WorkshopTerms>> terms() {
        return catalog.refresh().thenApplyAsync(reply -> reply, player.scheduler());
    }
}
