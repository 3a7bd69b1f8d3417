package lootworks.client;

import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import lootworks.v1.CustomItemPage;
import lootworks.v1.DescribeWorkshop;
import lootworks.v1.DrawCustomItem;
import lootworks.v1.GiveCustomItem;
import lootworks.v1.ListCustomItems;
import lootworks.v1.RepairItem;
import lootworks.v1.ScrapItems;
import lootworks.v1.ScrapReport;
import lootworks.v1.UnbindItem;
import lootworks.v1.WorkshopItem;
import lootworks.v1.WorkshopTerms;

/**
 * The commands of workshop.proto: scrapping, repair, unbinding and the catalog. A {@code requestId}
 * is a shop's own, under which a retry pays once; null lets the client choose.
 */
public final class Workshop {
    private final Sender sender;

    Workshop(Sender sender) {
        this.sender = sender;
    }

    public CompletableFuture<Reply<ScrapReport>> scrap(
            UUID player, ScrapItems command, Offer offer) {
        return sender.send(Command.request(player, command).staking(offer), ScrapReport.class);
    }

    /** Stakes the item, then the scrap. */
    public CompletableFuture<Reply<WorkshopItem>> repair(UUID player, Offer offer) {
        return sender.send(
                Command.request(player, RepairItem.getDefaultInstance()).staking(offer),
                WorkshopItem.class);
    }

    /** Stakes the item, then the scroll. */
    public CompletableFuture<Reply<WorkshopItem>> unbind(
            UUID player, UnbindItem command, Offer offer) {
        return sender.send(Command.request(player, command).staking(offer), WorkshopItem.class);
    }

    public CompletableFuture<Reply<WorkshopTerms>> describe() {
        return sender.ask(DescribeWorkshop.getDefaultInstance(), WorkshopTerms.class);
    }

    public CompletableFuture<Reply<CustomItemPage>> listItems(ListCustomItems query) {
        return sender.ask(query, CustomItemPage.class);
    }

    public CompletableFuture<Reply<WorkshopItem>> giveItem(
            UUID player, GiveCustomItem command, String requestId) {
        return sender.send(Command.request(player, command).withId(requestId), WorkshopItem.class);
    }

    public CompletableFuture<Reply<WorkshopItem>> drawItem(UUID player, DrawCustomItem command) {
        return sender.send(Command.request(player, command), WorkshopItem.class);
    }
}
