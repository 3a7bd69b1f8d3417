package lootworks.plugin.items;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import lootworks.client.Reply;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;

/**
 * A menu in which a player chooses items by clicking them in the inventory, and then confirms. It
 * lives on its player's scheduler.
 */
public abstract class InputMenu {
    protected final LootworksPlugin plugin;
    protected final GamePlayer player;
    protected final Messages messages;
    protected final Picks picks;

    private Menu shown;
    private boolean busy;

    protected InputMenu(LootworksPlugin plugin, GamePlayer player, Messages messages) {
        this.plugin = plugin;
        this.player = player;
        this.messages = messages;
        picks = new Picks(plugin, player);
    }

    /** Lays the menu out as things stand. */
    protected abstract Menu layout();

    /** Puts an item that the player clicked into {@link #picks}. */
    protected abstract void choose(int inventorySlot, GameItem item);

    /** Runs after each change of the picks. */
    protected void changed() {
        redraw();
    }

    public final void open() {
        if (plugin.isReachable(player)) {
            show();
            changed();
        }
    }

    protected final boolean isOpen() {
        return plugin.menus().isOpen(player, shown);
    }

    protected final void redraw() {
        if (isOpen()) {
            show();
        }
    }

    private void show() {
        shown = layout().onInventoryClick(this::inventoryClicked);
        plugin.menus().show(player, shown);
    }

    private void inventoryClicked(int slot) {
        if (!busy) {
            picks.verify();
            if (!picks.drop(slot)) {
                player.item(slot).ifPresent(item -> choose(slot, item));
            }
            changed();
        }
    }

    /** Shows an input's item, which a click takes back, or else a pane with a message. */
    protected final void input(Menu menu, int slot, String emptyKey) {
        if (picks.get(slot).isEmpty()) {
            menu.icon(slot, icon("LIGHT_GRAY_STAINED_GLASS_PANE", emptyKey));
            return;
        }
        menu.button(
                slot,
                picks.get(slot).get(),
                click -> {
                    if (!busy) {
                        picks.clear(slot);
                        changed();
                    }
                });
    }

    protected final GameItem icon(String material, String key, Object... values) {
        return plugin.menus().icon(material, messages.lines(player, key, values));
    }

    /**
     * Adds the button that stakes the picks. A click first asks the worker a question, so nothing
     * is taken from the player unless the worker is answering at that moment.
     *
     * @param stake takes the answer, and returns the request that it sent, or null if it sent none
     */
    protected final <T> void confirm(
            Menu menu,
            int slot,
            GameItem icon,
            Supplier<CompletableFuture<Reply<T>>> question,
            Function<Reply<T>, CompletableFuture<?>> stake) {
        if (busy) {
            menu.icon(slot, icon("CLOCK", "menu.waiting"));
            return;
        }
        menu.button(
                slot,
                icon,
                click -> {
                    if (plugin.isReachable(player) && arePicksThere()) {
                        busy = true;
                        redraw();
                        plugin.onAnswer(player, question.get(), answer -> answered(answer, stake));
                    }
                });
    }

    private <T> void answered(Reply<T> answer, Function<Reply<T>, CompletableFuture<?>> stake) {
        CompletableFuture<?> request = null;
        if (!answer.applied()) {
            messages.refuse(player, answer);
        } else if (isOpen() && arePicksThere()) {
            request = stake.apply(answer);
        }
        if (request == null) {
            finish();
        } else {
            plugin.onAnswer(player, request, unused -> finish());
        }
    }

    private void finish() {
        busy = false;
        picks.verify();
        if (isOpen()) {
            changed();
        }
    }

    private boolean arePicksThere() {
        boolean there = picks.verify();
        if (!there) {
            messages.send(player, "refusal.STAKE_NOT_TAKEN");
            changed();
        }
        return there;
    }
}
