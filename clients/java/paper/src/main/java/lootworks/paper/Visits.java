package lootworks.paper;

import com.destroystokyo.paper.event.server.ServerTickEndEvent;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import lootworks.plugin.platform.GamePlayer;
import org.bukkit.NamespacedKey;
import org.bukkit.entity.Player;
import org.bukkit.event.EventHandler;
import org.bukkit.event.EventPriority;
import org.bukkit.event.Listener;
import org.bukkit.event.player.PlayerJoinEvent;
import org.bukkit.event.player.PlayerQuitEvent;
import org.bukkit.persistence.PersistentDataType;

/** Follows players from join to quit, and proves their saves. */
final class Visits implements Listener {
    private static final NamespacedKey STAMP = PaperPlatform.key("save");

    private final LootworksPaper plugin;
    private final Map<UUID, PaperPlayer> visits = new ConcurrentHashMap<>();
    private final Set<UUID> leaving = ConcurrentHashMap.newKeySet();

    private final Map<UUID, String> latestStamps = new ConcurrentHashMap<>();

    /** One thread, so that no save overtakes an earlier one. */
    private final ExecutorService reader =
            Executors.newSingleThreadExecutor(
                    Thread.ofPlatform().name("lootworks-saves").daemon().factory());

    private volatile SaveStore store = new WorldSaves();

    Visits(LootworksPaper plugin) {
        this.plugin = plugin;
    }

    void saveWith(SaveStore other) {
        store = other;
    }

    Optional<PaperPlayer> of(Player player) {
        return Optional.ofNullable(visits.get(player.getUniqueId()));
    }

    /** Players are online at the start only if the plugin was enabled while the server ran. */
    void admitThoseOnline() {
        for (Player player : plugin.getServer().getOnlinePlayers()) {
            PaperPlayer visit = begin(player);
            visit.scheduler().later(1, () -> plugin.events().joined(visit));
        }
    }

    /** Completes once every save so far has been read back. */
    CompletableFuture<Void> readBacks() {
        return CompletableFuture.runAsync(() -> {}, reader);
    }

    void close() {
        reader.shutdown();
    }

    @EventHandler(priority = EventPriority.LOWEST)
    public void onJoinBegins(PlayerJoinEvent event) {
        begin(event.getPlayer());
    }

    @EventHandler(priority = EventPriority.MONITOR)
    public void onJoined(PlayerJoinEvent event) {
        if (store.isLoadedAtJoin()) {
            of(event.getPlayer()).ifPresent(plugin.events()::joined);
        }
    }

    @EventHandler(priority = EventPriority.LOWEST)
    public void onQuit(PlayerQuitEvent event) {
        UUID id = event.getPlayer().getUniqueId();
        leaving.add(id);
        try {
            of(event.getPlayer()).ifPresent(plugin.events()::quitting);
        } finally {
            visits.remove(id);
            leaving.remove(id);
        }
    }

    @EventHandler
    public void onTickEnd(ServerTickEndEvent event) {
        plugin.events().endOfTick();
    }

    /**
     * Neither Paper nor HuskSync says whether a save worked. So each save gets a random stamp
     * beside the evidence, and counts only if the stamp is found in what was stored.
     */
    void save(PaperPlayer visit, Consumer<byte[]> readBack) {
        String stamp = UUID.randomUUID().toString();
        byte[] evidence = visit.data(GamePlayer.EVIDENCE);
        visit.bukkit().getPersistentDataContainer().set(STAMP, PersistentDataType.STRING, stamp);
        latestStamps.put(visit.id(), stamp);
        boolean isLeaving = leaving.contains(visit.id()) || !plugin.isEnabled();
        SaveStore.Reading reading = store.capture(visit.bukkit(), isLeaving);
        reader.execute(
                () -> {
                    String problem =
                            "The stored save is an older one. Is the saving of players switched off?";
                    try {
                        if (reading.text().contains(stamp)) {
                            readBack.accept(evidence);
                            problem = null;
                        }
                    } catch (IOException | RuntimeException e) {
                        problem = e.toString();
                    }
                    // A later save has another stamp, and the next join checks what a leaving
                    // player left.
                    if (latestStamps.remove(visit.id(), stamp) && problem != null && !isLeaving) {
                        plugin.getSLF4JLogger()
                                .warn(
                                        "The save of {} is not proved, so that player's deliveries and stakes wait. {}",
                                        visit.name(),
                                        problem);
                    }
                });
    }

    private PaperPlayer begin(Player player) {
        PaperPlayer visit = new PaperPlayer(plugin, player);
        visits.put(visit.id(), visit);
        return visit;
    }
}
