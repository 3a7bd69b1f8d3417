package lootworks.minestom;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import lootworks.minestom.bosses.MinestomBosses;
import lootworks.minestom.skills.MinestomSkills;
import lootworks.minestom.world.Vanilla;
import lootworks.plugin.LootworksPlugin;
import net.minestom.server.MinecraftServer;
import net.minestom.server.ServerProcess;
import net.minestom.server.instance.InstanceContainer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One Minecraft server: its parts, its start and its stop. A process has at most one. */
public final class Server {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final Duration CONNECT_PATIENCE = Duration.ofSeconds(5);
    private static final Duration STOP_PATIENCE = Duration.ofSeconds(8);

    private final Settings settings;
    private final PlayerStore store;
    private final GameLoop loop = new GameLoop();
    private final Permissions permissions;
    private final Phases phases;
    private final InstanceContainer town;
    private final Sessions sessions;
    private final Overflow overflow;
    private final Visitors visitors = new Visitors();
    private final LootworksPlugin plugin;

    Server(Settings settings, PlayerStore store) throws IOException {
        // Minestom reads these once, as it starts. The server is stopped by the game thread.
        System.setProperty("minestom.shutdown-on-signal", "false");
        System.setProperty("minestom.accept-transfers", "true");
        System.getProperties().putIfAbsent("minestom.chunk-view-distance", "6");
        MinecraftServer.init();
        MinecraftServer.setCompressionThreshold(0);
        MinecraftServer.getExceptionManager().setExceptionHandler(Server::logFailure);

        this.settings = settings;
        this.store = store;
        permissions = new Permissions(settings.everyoneIsStaff());
        phases = Phases.create();
        town = Town.create();
        overflow = new Overflow(town);
        sessions = new Sessions(loop, store, town, overflow);
        sessions.listen(phases.vanilla());
        GroundItems.listen(phases.vanilla(), sessions);
        Mining.listen(phases, town);
        overflow.listen(phases);
        new ServerCommands(this).register();

        PluginFiles.prepare(settings);
        plugin = LootworksPlugin.start(new MinestomPlatform(this));
        Vanilla.install(this);
        MinestomSkills.install(this);
        MinestomBosses.install(this);
        new PluginEvents(this).listen();
        Plaza.build(town);
        String welcome =
                "Welcome to server " + settings.id() + ". Get around with /warp and /server.";
        phases.vanilla()
                .addListener(
                        Sessions.Entered.class, event -> event.getPlayer().sendMessage(welcome));
    }

    /** Minestom also reports each client that leaves without a word, as an error of its socket. */
    private static void logFailure(Throwable failure) {
        if (failure instanceof IOException) {
            LOG.info("A connection failed: {}", failure.getMessage());
        } else {
            LOG.error("Something failed, and the server goes on.", failure);
        }
    }

    Settings settings() {
        return settings;
    }

    public GameLoop loop() {
        return loop;
    }

    public Permissions permissions() {
        return permissions;
    }

    public Phases phases() {
        return phases;
    }

    public InstanceContainer town() {
        return town;
    }

    public Sessions sessions() {
        return sessions;
    }

    public Overflow overflow() {
        return overflow;
    }

    public Visitors visitors() {
        return visitors;
    }

    public LootworksPlugin plugin() {
        return plugin;
    }

    /** Runs the game on this thread until /stop or SIGTERM, and then saves everyone. */
    void run() throws InterruptedException {
        awaitCluster();
        ServerProcess process = MinecraftServer.process();
        process.start(settings.address(settings.id()));
        process.dispatcher().start();
        Thread.ofPlatform().name("console").daemon().start(this::readConsole);
        LOG.info("Server {} is ready on 127.0.0.1:{}", settings.id(), process.server().getPort());
        loop.run(plugin.events()::endOfTick);
        sessions.endAll();
        plugin.stop();
        store.close(STOP_PATIENCE);
        process.stop();
    }

    /** This server starts faster than the client connects, and would tell its first players so. */
    private void awaitCluster() throws InterruptedException {
        long deadline = System.nanoTime() + CONNECT_PATIENCE.toNanos();
        while (plugin.cluster().status().problem().isPresent()
                && System.nanoTime() - deadline < 0) {
            Thread.sleep(20);
        }
    }

    private void readConsole() {
        var commands = MinecraftServer.getCommandManager();
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .forEach(
                        line ->
                                loop.execute(
                                        () -> commands.execute(commands.getConsoleSender(), line)));
    }
}
