package lootworks.paper;

import net.william278.husksync.HuskSync;
import net.william278.husksync.api.BukkitHuskSyncAPI;
import net.william278.husksync.data.DataSnapshot;
import net.william278.husksync.event.BukkitSyncCompleteEvent;
import net.william278.husksync.user.OnlineUser;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;

/** Waits for HuskSync to load a player, and saves players to its database. */
final class HuskSyncBridge implements SaveStore, Listener {
    private final LootworksPaper plugin;

    private HuskSyncBridge(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    static SaveStore install(LootworksPaper plugin) {
        HuskSyncBridge bridge = new HuskSyncBridge(plugin);
        plugin.listen(bridge);
        return bridge;
    }

    /** This comes again after an admin restores a snapshot. Folia may fire it in another region. */
    @EventHandler(priority = EventPriority.MONITOR)
    public void onLoaded(BukkitSyncCompleteEvent event) {
        plugin.visit(plugin.getServer().getPlayer(event.getUser().getUuid()))
                .ifPresent(
                        player -> {
                            if (plugin.getServer().isOwnedByCurrentRegion(player.bukkit())) {
                                plugin.events().joined(player);
                            } else {
                                player.scheduler().later(1, () -> plugin.events().joined(player));
                            }
                        });
    }

    @Override
    public boolean isLoadedAtJoin() {
        return false;
    }

    /**
     * HuskSync makes the last save itself, and one of ours could overtake it. So the last is left
     * to the next join to check.
     */
    @Override
    public Reading capture(Player player, boolean isLeaving) {
        BukkitHuskSyncAPI api = BukkitHuskSyncAPI.getInstance();
        HuskSync sync = api.getPlugin();
        if (isLeaving || sync.isLocked(player.getUniqueId())) {
            return () -> "";
        }
        OnlineUser user = api.getUser(player);
        DataSnapshot.Packed snapshot = user.createSnapshot(DataSnapshot.SaveCause.API);
        return () -> {
            if (!player.isConnected() || sync.isLocked(user.getUuid())) {
                return "";
            }
            sync.getDatabase().addSnapshot(user, snapshot);
            // A join prefers the copy in Redis, which is now the older one.
            sync.getRedisManager().clearUserData(user);
            return sync.getDatabase()
                    .getLatestSnapshot(user)
                    .map(stored -> stored.asJson(sync))
                    .orElse("");
        };
    }
}
