package lootworks.paper;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import lootworks.client.Lootworks;
import lootworks.paper.bosses.PaperBosses;
import lootworks.paper.skills.PaperSkills;
import lootworks.plugin.Events;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.bosses.BossFights;
import org.bukkit.entity.Entity;
import org.bukkit.entity.Player;
import org.bukkit.event.Listener;
import org.bukkit.plugin.java.JavaPlugin;

/** The plugin as Paper and Folia load it. */
public class LootworksPaper extends JavaPlugin {
    /** These move inventories between servers without the data that proves what a save holds. */
    private static final List<String> UNSAFE_SYNC = List.of("MySqlPlayerBridge", "MySQL-Sync");

    private final List<Runnable> undo = new ArrayList<>();
    private PaperPlatform platform;
    private LootworksPlugin core;
    private BossFights bosses;

    @Override
    public void onEnable() {
        platform = new PaperPlatform(this);
        try {
            refuseUnsafeSync();
            core = LootworksPlugin.start(platform, connector());
            PaperSkills.install(this);
            bosses = PaperBosses.install(this);
        } catch (IOException e) {
            getSLF4JLogger().error("Lootworks cannot start. {}", e.getMessage());
            getServer().getPluginManager().disablePlugin(this);
            return;
        }
        Visits visits = platform.visits();
        listen(visits);
        listen(new MenuListener(this));
        listen(new UseListener(this));
        listen(new SoulbindListener(this));

        listen(new BlockListener(this));
        listen(new CombatListener(this));
        addBridges();
        visits.admitThoseOnline();
    }

    @Override
    public void onDisable() {
        undo.forEach(Runnable::run);
        undo.clear();
        if (core != null) {
            core.stop();
            core = null;
        }
        platform.visits().close();
    }

    /** Returns the core, through which other plugins reach the cluster. */
    public LootworksPlugin core() {
        return core;
    }

    /** Returns the bosses, so that a plugin for events or dungeons can start one. */
    public BossFights bosses() {
        return bosses;
    }

    public PaperPlatform platform() {
        return platform;
    }

    /** Returns a player's visit. An NPC that poses as a player has none. */
    public Optional<PaperPlayer> visit(Entity entity) {
        return entity instanceof Player player ? platform.visits().of(player) : Optional.empty();
    }

    public void listen(Listener listener) {
        getServer().getPluginManager().registerEvents(listener, this);
    }

    /** Tests put a scripted cluster in the real one's place. */
    protected LootworksPlugin.Connector connector() {
        return Lootworks::open;
    }

    Events events() {
        return core.events();
    }

    private void refuseUnsafeSync() throws IOException {
        for (String name : UNSAFE_SYNC) {
            if (platform.hasPlugin(name)) {
                throw new IOException(
                        name
                                + " does not sync a player's persistent data, so a crash could lose or double items. Use HuskSync.");
            }
        }
    }

    /** The class of a bridge is loaded only here, so a server without its plugin never needs it. */
    private void addBridges() {
        if (platform.hasPlugin("HuskSync")) {
            platform.visits().saveWith(HuskSyncBridge.install(this));
        }
        if (platform.hasPlugin("PlaceholderAPI")) {
            undo.add(PlaceholderApiBridge.install(this));
        }
        if (platform.hasPlugin("MiniPlaceholders")) {
            undo.add(MiniPlaceholdersBridge.install(core));
        }
        if (platform.hasPlugin("LuckPerms")) {
            undo.add(LuckPermsBridge.install(this));
        }
    }
}
