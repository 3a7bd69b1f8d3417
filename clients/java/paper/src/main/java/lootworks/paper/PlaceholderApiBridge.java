package lootworks.paper;

import me.clip.placeholderapi.expansion.PlaceholderExpansion;
import org.bukkit.OfflinePlayer;

/**
 * Offers the placeholders to PlaceholderAPI, as %lootworks_coins% and %lootworks_crate_keys_vote%.
 */
final class PlaceholderApiBridge extends PlaceholderExpansion {
    private final LootworksPaper plugin;

    PlaceholderApiBridge(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    /** Returns what undoes it. */
    static Runnable install(LootworksPaper plugin) {
        PlaceholderApiBridge bridge = new PlaceholderApiBridge(plugin);
        bridge.register();
        return bridge::unregister;
    }

    @Override
    public String getIdentifier() {
        return "lootworks";
    }

    @Override
    public String getAuthor() {
        return "Lootworks";
    }

    @Override
    public String getVersion() {
        return plugin.getPluginMeta().getVersion();
    }

    @Override
    public boolean persist() {
        return true;
    }

    @Override
    public String onRequest(OfflinePlayer player, String name) {
        return player == null
                ? ""
                : plugin.core().placeholders().value(player.getUniqueId(), name).orElse(null);
    }
}
