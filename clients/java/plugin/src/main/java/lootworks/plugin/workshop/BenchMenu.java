package lootworks.plugin.workshop;

import com.google.protobuf.ByteString;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import lootworks.client.Offer;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Menu;
import lootworks.plugin.Messages;
import lootworks.plugin.items.Lore;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.CustomItemEntry;
import lootworks.v1.CustomItemRole;
import lootworks.v1.Item;
import lootworks.v1.ScrapTier;
import lootworks.v1.UnbindItem;

/** The repairman's and the unbinder's menus, which each spend one consumable on one item. */
final class BenchMenu extends WorkshopMenu {
    enum Job {
        REPAIR,
        UNBIND
    }

    static final int ITEM = 10;
    static final int CONSUMABLE = 11;
    static final int PREVIEW = 14;
    static final int CONFIRM = 16;

    private final Job job;
    private final String section;

    BenchMenu(
            LootworksPlugin plugin,
            GamePlayer player,
            Messages messages,
            Catalog catalog,
            Job job) {
        super(plugin, player, messages, catalog);
        this.job = job;
        section = job.name().toLowerCase(Locale.ROOT);
    }

    @Override
    protected Menu layout() {
        Menu menu = new Menu(messages.text(player, section + ".title"), 3);
        input(menu, ITEM, section + ".item");
        input(menu, CONSUMABLE, section + ".consumable");
        if (picks.items().size() < 2) {
            return menu.icon(CONFIRM, icon("GRAY_DYE", "bench.incomplete"));
        }
        Item item = plugin.items().describe(picks.get(ITEM).orElseThrow());
        Item.Builder after =
                item.toBuilder()
                        .setBlob(ByteString.copyFrom(picks.get(ITEM).orElseThrow().encode()));
        int damage = item.getDurability().getDamage();
        int repaired = Math.min(damage, repairs());
        boolean useful = job == Job.REPAIR ? damage > 0 : !item.getOwner().isEmpty();
        if (job == Job.REPAIR) {
            after.getDurabilityBuilder().setDamage(damage - repaired);
        } else {
            after.clearOwner().clearPrestigeTag();
        }
        menu.icon(PREVIEW, plugin.items().picture(after.build()));
        confirm(
                menu,
                CONFIRM,
                icon(
                        useful ? "LIME_DYE" : "ORANGE_DYE",
                        section + (useful ? ".confirm" : ".wasteful"),
                        "amount",
                        repaired));
        return menu;
    }

    private int repairs() {
        int tier =
                picks.get(CONSUMABLE)
                        .flatMap(catalog::consumable)
                        .map(CustomItemEntry::getTier)
                        .orElse(0);
        return catalog.terms().stream()
                .flatMap(terms -> terms.getTiersList().stream())
                .filter(size -> size.getTier() == tier)
                .mapToInt(ScrapTier::getRepairs)
                .findAny()
                .orElse(0);
    }

    @Override
    protected void choose(int inventorySlot, GameItem item) {
        CustomItemRole wanted =
                job == Job.REPAIR
                        ? CustomItemRole.CUSTOM_ITEM_ROLE_REPAIR_SCRAP
                        : CustomItemRole.CUSTOM_ITEM_ROLE_UNBIND_SCROLL;
        if (catalog.consumable(item).filter(entry -> entry.getRole() == wanted).isPresent()) {
            picks.put(CONSUMABLE, inventorySlot, item.withAmount(1));
        } else if (item.damage().isPresent() && plugin.items().describe(item).getElite()) {
            picks.put(ITEM, inventorySlot, item.withAmount(1));
        } else {
            messages.send(player, section + ".unsuitable");
        }
    }

    @Override
    protected CompletableFuture<?> stake() {
        Offer offer = picks.offer(0);
        // One click buys one repair, even if more scrap is in the same slot.
        picks.clear(CONSUMABLE);
        var workshop = plugin.cluster().workshop();
        var request =
                job == Job.REPAIR
                        ? workshop.repair(player.id(), offer)
                        : workshop.unbind(
                                player.id(),
                                UnbindItem.newBuilder().addAllPermissions(permissions()).build(),
                                offer);
        plugin.onApplied(
                player,
                messages,
                request,
                done -> {
                    messages.send(
                            player,
                            section + ".done",
                            "item",
                            Lore.nameOf(done.getItem()),
                            "amount",
                            done.getRepaired());
                    player.playSound("block.anvil.use", 1);
                });
        return request;
    }
}
