package lootworks.plugin.workshop;

import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.Messages;
import lootworks.plugin.items.Tags;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.v1.WorkshopTerms;

/** Keeps an item that is bound to one player out of the hands of the others. */
public final class Soulbind {
    static final String BYPASS = "elitemobs.soulbind.bypass";

    private final Messages messages;
    private final Catalog catalog;

    public Soulbind(LootworksPlugin plugin, Catalog catalog) {
        messages = plugin.messages("workshop");
        this.catalog = catalog;
    }

    public boolean mayHave(GamePlayer player, GameItem item) {
        return allows(player, isOwner(player, item), "soulbind.not-yours");
    }

    /** A bound item is not for sale, even by its owner. */
    public boolean mayTrade(GamePlayer player, GameItem item) {
        return allows(
                player, Tags.text(item.tags(), Tags.OWNER).isEmpty(), "soulbind.not-for-sale");
    }

    /** As {@link #mayHave}, and the player is told nothing. */
    boolean worksFor(GamePlayer player, GameItem item) {
        return isOwner(player, item) || isExempt(player);
    }

    private static boolean isOwner(GamePlayer player, GameItem item) {
        String owner = Tags.text(item.tags(), Tags.OWNER);
        return owner.isEmpty() || owner.equalsIgnoreCase(player.id().toString());
    }

    private boolean isExempt(GamePlayer player) {
        return player.has(BYPASS)
                || catalog.terms().map(WorkshopTerms::getSoulbindDisabled).orElse(false);
    }

    private boolean allows(GamePlayer player, boolean passes, String refusal) {
        if (passes || isExempt(player)) {
            return true;
        }
        player.actionBar(messages.text(player, refusal));
        return false;
    }
}
