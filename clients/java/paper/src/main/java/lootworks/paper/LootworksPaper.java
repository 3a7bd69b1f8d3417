package lootworks.paper;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import lootworks.client.Lootworks;
import lootworks.paper.bosses.PaperBosses;
import lootworks.paper.skills.PaperSkills;
import lootworks.plugin.Events;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.bosses.BossFights;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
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
        // Kafka's classes would print 400 lines at each start, and several a second in an outage.
        // The client reports each problem itself, once.
        Configurator.setLevel("org.apache.kafka", Level.ERROR);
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
        if (platform.hasPlugin(OptionalBridge.HUSK_SYNC.plugin)
                && !OptionalBridge.HUSK_SYNC.isBuilt) {
            throw new IOException(OptionalBridge.HUSK_SYNC.advice());
        }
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
            platform.visits()
                    .saveWith(OptionalBridge.HUSK_SYNC.call("install", this, SaveStore.class));
        }
        if (platform.hasPlugin(OptionalBridge.VAULT.plugin) && !OptionalBridge.VAULT.isBuilt) {
            getSLF4JLogger()
                    .warn("Money cannot be paid or taken. {}", OptionalBridge.VAULT.advice());
        }
        addBridge(
                "PlaceholderAPI",
                () -> OptionalBridge.PLACEHOLDER_API.call("install", this, Runnable.class));
        addBridge("MiniPlaceholders", () -> MiniPlaceholdersBridge.install(core));
        addBridge("LuckPerms", () -> LuckPermsBridge.install(this));
    }

    /** Nothing of value depends on such a bridge, so the plugin runs on if it does not fit. */
    private void addBridge(String name, Supplier<Runnable> install) {
        try {
            if (platform.hasPlugin(name)) {
                undo.add(install.get());
            }
        } catch (LinkageError | RuntimeException e) {
            getSLF4JLogger()
                    .warn(
                            "The bridge to {} is off, as it does not fit this version: {}",
                            name,
                            e.toString());
        }
    }
}
