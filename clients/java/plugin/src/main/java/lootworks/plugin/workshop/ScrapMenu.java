package lootworks.plugin.workshop;

import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import lootworks.client.Offer;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.Refusal;
import lootworks.v1.ScrapItems;

/** The scrapper's menu: three rows of whole stacks, and a button that says the chance. */
final class ScrapMenu extends WorkshopMenu {
    static final int INPUTS = 27;
    static final int CONFIRM = 31;

    ScrapMenu(LootworksPlugin plugin, GamePlayer player, Messages messages, Catalog catalog) {
        super(plugin, player, messages, catalog);
    }

    @Override
    protected Menu layout() {
        Menu menu = new Menu(messages.text(player, "scrap.title"), 4);
        for (int slot = 0; slot < INPUTS; slot++) {
            input(menu, slot, "scrap.empty");
        }
        String chance =
                catalog.terms()
                        .map(terms -> messages.number(player, 100 * terms.getScrapChance()))
                        .orElse("?");
        int units = picks.items().stream().mapToInt(GameItem::amount).sum();
        if (units == 0) {
            menu.icon(CONFIRM, icon("GRAY_DYE", "scrap.nothing", "chance", chance));
        } else {
            confirm(
                    menu,
                    CONFIRM,
                    icon("LIME_DYE", "scrap.confirm", "chance", chance, "count", units));
        }
        return menu;
    }

    @Override
    protected void choose(int inventorySlot, GameItem item) {
        if (!plugin.items().describe(item).getElite()) {
            messages.send(player, "refusal.NOT_ELITE");
            return;
        }
        IntStream.range(0, INPUTS)
                .filter(slot -> picks.get(slot).isEmpty())
                .findFirst()
                .ifPresent(slot -> picks.put(slot, inventorySlot, item));
    }

    @Override
    protected CompletableFuture<?> stake() {
        Offer offer = picks.offer(0);
        var request =
                plugin.cluster()
                        .workshop()
                        .scrap(
                                player.id(),
                                ScrapItems.newBuilder().addAllPermissions(permissions()).build(),
                                offer);
        plugin.onApplied(
                player,
                messages,
                request,
                report -> {
                    messages.send(
                            player,
                            "scrap.done",
                            "successes",
                            report.getSuccesses(),
                            "failures",
                            report.getFailures());
                    for (int i = 0; i < report.getStacksCount(); i++) {
                        Refusal refusal = report.getStacks(i).getRefusal();
                        if (report.getStacks(i).hasRefusal()) {
                            messages.send(
                                    player,
                                    "scrap.came-back",
                                    "item",
                                    Lore.nameOf(offer.stake().getItems(i)),
                                    "reason",
                                    messages.reason(
                                            player, refusal.getCode(), refusal.getMessage()));
                        }
                    }
                    player.playSound("block.grindstone.use", 1);
                });
        return request;
    }
}
