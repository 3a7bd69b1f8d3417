package lootworks.plugin.fake;

import static org.junit.jupiter.api.Assertions.assertNotNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import lootworks.client.FakeCluster;
import lootworks.plugin.LootworksPlugin;
import lootworks.plugin.platform.BlockPos;
import lootworks.plugin.platform.CommandSource;
import lootworks.plugin.platform.Economy;
import lootworks.plugin.platform.EliteMobs;
import lootworks.plugin.platform.GameItem;
import lootworks.plugin.platform.GamePlayer;
import lootworks.plugin.platform.Opponent;
import lootworks.plugin.platform.Place;
import lootworks.plugin.platform.Platform;
import lootworks.plugin.platform.RootCommand;
import lootworks.plugin.platform.Scheduler;
import net.kyori.adventure.text.Component;

/**
 * A server with no threads, which runs the plugin against a {@link FakeCluster}. Time passes only
 * in {@link #pass}.
 */
public final class FakeServer implements Platform {
    private record Timer(long dueMs, long order, Runnable task) {}

    /** The opponent of a challenge. */
    public static final class Mob implements Opponent {
        public final UUID id = UUID.randomUUID();
        public boolean gone;

        @Override
        public UUID id() {
            return id;
        }

        @Override
        public boolean isGone() {
            return gone;
        }

        @Override
        public void remove() {
            gone = true;
        }
    }

    public final FakeCluster cluster = new FakeCluster(this::elapsedMs);
    public final FakeSource console = new FakeSource("CONSOLE");
    public final List<String> consoleCommands = new ArrayList<>();
    public final List<String> triggers = new ArrayList<>();
    public final List<Mob> opponents = new ArrayList<>();
    public final Map<BlockPos, String> blocks = new HashMap<>();
    public final Set<String> otherPlugins = new HashSet<>();
    public boolean launchIsCancelled;
    public Economy economy;
    public EliteMobs eliteMobs;
    public LootworksPlugin plugin;

    final Map<UUID, FakePlayer.Saved> saves = new HashMap<>();

    private final Path folder;
    private final Map<String, RootCommand> commands = new HashMap<>();
    private final Map<String, byte[]> chunks = new HashMap<>();
    private final Queue<Runnable> tasks = new ArrayDeque<>();
    private final Queue<Timer> timers =
            new PriorityQueue<>(
                    Comparator.comparingLong(Timer::dueMs).thenComparingLong(Timer::order));
    private long nowMs = 1_000_000;
    private long timerCount;

    /** Starts the plugin, with further lines for its config.yml. */
    public FakeServer(Path folder, String... config) {
        this.folder = folder;
        console.operator = true;
        try {
            Files.writeString(
                    folder.resolve("config.yml"),
                    "brokers: unused:1\nserver-id: survival-1\n" + String.join("\n", config));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        crashAndRestart();
    }

    /** Forgets all but the players' saves, the chunks, the files and the journal. */
    public void crashAndRestart() {
        tasks.clear();
        timers.clear();
        commands.clear();
        try {
            plugin = LootworksPlugin.start(this, cluster::open);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        settle();
    }

    /** Lets a player join, with what that player's last save holds. */
    public FakePlayer join(String name) {
        FakePlayer player = connect(name);
        plugin.events().joined(player);
        settle();
        return player;
    }

    /** Makes a player whose inventory a sync plugin has not finished loading. */
    public FakePlayer connect(String name) {
        return new FakePlayer(this, name);
    }

    public void quit(FakePlayer player) {
        plugin.events().quitting(player);
        player.online = false;
        settle();
    }

    /** Runs a command, which has no leading slash. */
    public void type(CommandSource source, String line) {
        List<String> words = List.of(line.split(" ", -1));
        assertNotNull(commands.get(words.get(0)), "There is no /" + words.get(0));
        commands.get(words.get(0)).run(source, words.subList(1, words.size()));
        settle();
    }

    public List<String> complete(CommandSource source, String line) {
        List<String> words = List.of(line.split(" ", -1));
        return commands.get(words.get(0)).complete(source, words.subList(1, words.size()));
    }

    /** Runs all that the server, the client and the cluster can do without time passing. */
    public void settle() {
        work(24);
    }

    /** Lets the client and then the server take so many turns, to stop an exchange halfway. */
    public void work(int rounds) {
        for (int round = 0; round < rounds; round++) {
            cluster.step();
            while (!tasks.isEmpty()) {
                tasks.remove().run();
            }
        }
    }

    public void pass(int ticks) {
        for (int tick = 0; tick < ticks; tick++) {
            nowMs += 50;
            while (!timers.isEmpty() && timers.peek().dueMs() <= nowMs) {
                timers.remove().task().run();
            }
            plugin.events().endOfTick();
            settle();
        }
    }

    Scheduler scheduler(BooleanSupplier alive) {
        return new Scheduler() {
            @Override
            public void execute(Runnable task) {
                tasks.add(task);
            }

            @Override
            public void later(long ticks, Runnable task) {
                timers.add(
                        new Timer(
                                nowMs + 50 * Math.max(1, ticks),
                                timerCount++,
                                () -> {
                                    if (alive.getAsBoolean()) {
                                        task.run();
                                    }
                                }));
            }
        };
    }

    @Override
    public Path folder() {
        return folder;
    }

    @Override
    public Executor background() {
        return Runnable::run;
    }

    @Override
    public Scheduler global() {
        return scheduler(() -> true);
    }

    @Override
    public Scheduler at(Place place) {
        return global();
    }

    @Override
    public long elapsedMs() {
        return nowMs;
    }

    @Override
    public CommandSource console() {
        return console;
    }

    @Override
    public void runAsConsole(String command) {
        consoleCommands.add(command);
    }

    @Override
    public void register(RootCommand command) {
        commands.put(command.name(), command);
    }

    @Override
    public GameItem item(String material, String components) {
        if (!material.matches("[A-Z_0-9]+") || material.startsWith("UNKNOWN")) {
            throw new IllegalArgumentException("There is no " + material);
        }
        return FakeItem.of(material).withExtra(components);
    }

    @Override
    public GameItem decode(byte[] encoded) {
        return FakeItem.decode(encoded);
    }

    @Override
    public byte[] chunkData(BlockPos block, String key) {
        return chunks.getOrDefault(chunkKey(block, key), new byte[0]);
    }

    @Override
    public void setChunkData(BlockPos block, String key, byte[] value) {
        chunks.put(chunkKey(block, key), value);
    }

    private static String chunkKey(BlockPos block, String key) {
        return block.world() + " " + (block.x() >> 4) + " " + (block.z() >> 4) + " " + key;
    }

    @Override
    public void setBlock(BlockPos block, String material) {
        blocks.put(block, material);
    }

    @Override
    public Opponent spawnOpponent(
            Place place, String entity, Component name, double health, GamePlayer challenger) {
        if (entity.startsWith("UNKNOWN")) {
            throw new IllegalArgumentException("There is no " + entity);
        }
        Mob mob = new Mob();
        opponents.add(mob);
        return mob;
    }

    @Override
    public void publishTrigger(GamePlayer player, String trigger) {
        triggers.add(trigger);
    }

    @Override
    public boolean publishChallengeLaunch(GamePlayer player, String challengeId) {
        return !launchIsCancelled;
    }

    @Override
    public Optional<Economy> economy() {
        return Optional.ofNullable(economy);
    }

    @Override
    public Optional<EliteMobs> eliteMobs() {
        return Optional.ofNullable(eliteMobs);
    }

    @Override
    public boolean hasPlugin(String name) {
        return otherPlugins.contains(name);
    }
}
